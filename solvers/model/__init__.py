"""A Pyomo model as arrays: reading it, its convexity, and its scale."""
