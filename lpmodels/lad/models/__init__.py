"""The problems: each as a Pyomo model, with its objective, its dual and its bound."""
