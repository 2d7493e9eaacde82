"""Choquistic regression (Hüllermeier and Fallah Tehrani): capacities, models, the estimator."""
