"""Large-margin LAD classifiers and LAD regression (Bonates 2009)."""
