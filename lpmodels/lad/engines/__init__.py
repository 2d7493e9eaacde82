"""Ways to solve a problem over the columns so far. Each lists the problems that it takes."""
