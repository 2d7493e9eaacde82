"""Branch-and-price: decisions, branching rules, primal heuristics and the search."""
