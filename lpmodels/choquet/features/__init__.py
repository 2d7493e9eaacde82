"""From a raw table to criteria in [0, 1] and ranked classes."""
