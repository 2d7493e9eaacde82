"""The problem, its Pyomo model and its bound. Nothing here knows how it is solved."""
