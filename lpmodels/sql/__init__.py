"""Models as flat SQL expressions: CASE arithmetic on typed columns, with no subquery.

A model is written on the columns of a ``Row``, which leaves all that differs between databases to
a ``Dialect``.
"""

from lpmodels.sql.layout import case, check_size, product, total
from lpmodels.sql.outputs import Request, best_class, ordered_class, ordered_probability
from lpmodels.sql.reasons import reason, reason_by_place
from lpmodels.sql.row import Row

__all__ = [
    "Request",
    "Row",
    "best_class",
    "case",
    "check_size",
    "ordered_class",
    "ordered_probability",
    "product",
    "reason",
    "reason_by_place",
    "total",
]
