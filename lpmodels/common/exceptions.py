"""Warnings that users may want to filter."""


class ModelWarning(UserWarning):
    """The data or the fitted model is not what the user probably expects."""
