"""Models as SQL expressions.

A model is written once, in sqlglot's own dialect, on the columns of a ``Row``. The row reads those
columns as ``predict`` does, and translates the whole for one database.
"""

from lpmodels.sql.pieces import expit, extreme, listed, literal, total
from lpmodels.sql.row import Row

OUTPUTS = ("prediction", "score")
CLASSIFIER_OUTPUTS = (*OUTPUTS, "probability")

__all__ = ["CLASSIFIER_OUTPUTS", "OUTPUTS", "Row", "expit", "extreme", "listed", "literal", "total"]
