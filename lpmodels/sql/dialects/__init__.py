"""What differs between databases, a file each. ``base.py`` declares what a dialect provides."""

from lpmodels.inputs.parameters import check_choice
from lpmodels.sql.dialects.base import Dialect
from lpmodels.sql.dialects.duckdb import DuckDB
from lpmodels.sql.dialects.mariadb import MariaDB
from lpmodels.sql.dialects.postgres import Postgres
from lpmodels.sql.dialects.sqlite import SQLite

DIALECTS: dict[str, Dialect] = {
    "sqlite": SQLite(),
    "duckdb": DuckDB(),
    "postgres": Postgres(),
    "postgresql": Postgres(),
    "mariadb": MariaDB(),
}


def dialect_named(name: str) -> Dialect:
    check_choice("dialect", name, list(DIALECTS))
    return DIALECTS[name]
