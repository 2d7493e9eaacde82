"""The three databases. ``database(model)`` runs its SQL on the table that was loaded."""

import os
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import duckdb
import psycopg
import pytest

ZONE = "SET TIME ZONE 'America/New_York'"  # which must not move a date


class Database:
    def __init__(self, dialect, connection):
        self.dialect, self.connection = dialect, connection

    def load(self, X, types=None):
        """A table t of a frame. A float's NaN stays NaN, and any other missing cell is NULL."""
        usual = {"f": "DOUBLE PRECISION", "i": "BIGINT", "b": "BOOLEAN", "M": "TIMESTAMP"}
        types = {name: usual.get(X[name].dtype.kind, "TEXT") for name in X} | (types or {})
        columns = ", ".join('"' + name.replace('"', '""') + f'" {types[name]}' for name in X)
        self.connection.execute("DROP TABLE IF EXISTS t")
        self.connection.execute(f"CREATE TABLE t (position_ INTEGER, {columns})")
        cells = [
            X[name].tolist()
            if X[name].dtype.kind in "fib"
            else [None if gone else str(x) for x, gone in zip(X[name], X[name].isna(), strict=True)]
            for name in X
        ]
        marks = ", ".join(["%s" if self.dialect == "postgres" else "?"] * (len(cells) + 1))
        values = [x for row in zip(range(len(X)), *cells, strict=True) for x in row]
        self.connection.execute(
            f"INSERT INTO t VALUES {', '.join([f'({marks})'] * len(X))}", values
        )

    def __call__(self, model, **options):
        query = f"SELECT {model.to_sql(dialect=self.dialect, **options)} FROM t ORDER BY position_"
        return [value for (value,) in self.connection.execute(query).fetchall()]


@pytest.fixture(scope="session")
def sqlite():
    with closing(sqlite3.connect(":memory:")) as connection:
        yield connection


@pytest.fixture(scope="session", name="duckdb")
def duck():
    with duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False}) as connection:
        connection.execute(ZONE)
        yield connection


@pytest.fixture(scope="session")
def postgres(need):
    """A server of our own, which listens only on a socket in a temporary folder."""
    program = shutil.which("pg_ctl")
    need(program, "PostgreSQL's pg_ctl is not on PATH")
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def pg_ctl(*arguments):
            command = [Path(program).resolve(), "--silent", "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, timeout=120)

        pg_ctl("init", "-o", "--no-sync --auth=trust --username=tests --encoding=UTF8 --locale=C")
        options = f"-F -h '' -k '{folder}' -p 5432"
        pg_ctl("start", "-l", f"{folder}/log", "-o", options)
        try:
            with psycopg.connect(
                host=folder, port=5432, user="tests", dbname="postgres", autocommit=True
            ) as connection:
                connection.execute(ZONE)
                yield connection
        finally:
            pg_ctl("stop", "-m", "immediate")


@pytest.fixture(params=["sqlite", "duckdb", "postgres"])
def database(request):
    return Database(request.param, request.getfixturevalue(request.param))
