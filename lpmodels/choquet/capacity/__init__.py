"""Capacities, and what can be read from them."""
