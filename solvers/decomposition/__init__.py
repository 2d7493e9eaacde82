"""The Dantzig-Wolfe decomposition of a compact model."""
