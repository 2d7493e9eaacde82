"""The pricing problems of a Dantzig-Wolfe master, each a block of the whole model."""
