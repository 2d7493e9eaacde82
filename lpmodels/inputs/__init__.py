"""Checks that turn what users pass into clean arrays and frames."""
