"""The parts of ``column_generation``: its loop, masters and pricers, and whole numbers."""
