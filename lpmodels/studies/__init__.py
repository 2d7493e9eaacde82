"""Studies: a file of factors, crossed into isolated runs whose answers are checked."""
