"""Solvers by name, export and column generation, for any Pyomo model."""
