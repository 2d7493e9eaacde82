"""The estimators' algorithms on arrays, most of them compiled with numba."""
