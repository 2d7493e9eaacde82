"""Named data sets: those of the two papers, and a few that need no network."""
