"""Engines that work on arrays, for problems too hot for a general solver."""
