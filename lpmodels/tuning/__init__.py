"""Inner cross-validation for every estimator: observations, folds and the search."""
