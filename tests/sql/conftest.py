"""The four databases. ``database(model)`` runs its SQL on the table that was loaded.

PostgreSQL and MariaDB are servers of our own, each on a socket in a temporary folder, with no port.
"""

import os
import shutil
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

import duckdb
import psycopg
import pymysql
import pytest

ZONE = "SET TIME ZONE 'America/New_York'"  # which must not move a date
USER = "nobody" if os.geteuid() == 0 else None  # neither server runs as root
ERRORS = (sqlite3.Error, duckdb.Error, psycopg.Error, pymysql.Error)
USUAL_TYPES = {"f": "DOUBLE PRECISION", "i": "BIGINT", "b": "BOOLEAN", "M": "TIMESTAMP"}


class Database:
    errors = ERRORS

    def __init__(self, dialect, connection):
        self.dialect = dialect
        self.cursor = connection if dialect == "duckdb" else connection.cursor()

    def load(self, X, types=None, more=""):
        """A table t of a frame. NaN stays NaN where it can, and any other missing cell is NULL."""
        types = {name: USUAL_TYPES.get(X[name].dtype.kind, "TEXT") for name in X} | (types or {})
        columns = ", ".join(self._declared(name, types[name]) for name in X)
        self.cursor.execute("DROP TABLE IF EXISTS t")
        self.cursor.execute(f"CREATE TABLE t (position_ INTEGER, {columns}{more})")
        rows = list(zip(range(len(X)), *(self._cells(X[name]) for name in X), strict=True))
        mark = "%s" if self.dialect in ("postgres", "mariadb") else "?"
        marks = [mark] * (X.shape[1] + 1)
        if more and mark == "%s":  # these two want a value for a generated column too
            marks.append("DEFAULT")
        values = ", ".join([f"({', '.join(marks)})"] * len(X))
        self.cursor.execute(f"INSERT INTO t VALUES {values}", [x for row in rows for x in row])

    def select(self, expression):
        self.cursor.execute(f"SELECT {expression} FROM t ORDER BY position_")
        return [value for (value,) in self.cursor.fetchall()]

    def __call__(self, model, **options):
        return self.select(model.to_sql(dialect=self.dialect, **options))

    def generated(self, model, X, sql_type, types=None, **options):
        """The same, from a generated column."""
        kept = "VIRTUAL" if self.dialect == "duckdb" else "STORED"  # DuckDB has no other
        expression = model.to_sql(dialect=self.dialect, **options)
        self.load(X, types, f", made {sql_type} GENERATED ALWAYS AS ({expression}) {kept}")
        return self.select("made")

    def _declared(self, name, sql_type):
        if self.dialect != "mariadb":
            return '"' + name.replace('"', '""') + f'" {sql_type}'
        own = {"TIMESTAMP": "DATETIME(6)", "REAL": "FLOAT"}.get(sql_type, sql_type)
        return "`" + name.replace("`", "``") + f"` {own}"

    def _cells(self, column):
        if column.dtype.kind == "f" and self.dialect != "mariadb":
            return column.tolist()
        cells = column.tolist() if column.dtype.kind in "fib" else map(str, column)
        return [None if gone else cell for cell, gone in zip(cells, column.isna(), strict=True)]


@pytest.fixture(scope="session")
def sqlite():
    with closing(sqlite3.connect(":memory:")) as connection:
        yield connection


@pytest.fixture(scope="session", name="duckdb")
def duck():
    with duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False}) as connection:
        connection.execute(ZONE)
        yield connection


@contextmanager
def server_folder():
    with tempfile.TemporaryDirectory() as folder:
        if USER:
            shutil.chown(folder, USER)
        yield folder


@pytest.fixture(scope="session")
def postgres(need):
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"))
    program = debian[-1] if debian else shutil.which("pg_ctl")
    need(program, "PostgreSQL is not installed: pg_ctl is neither Debian's nor on PATH")
    with server_folder() as folder:

        def pg_ctl(*arguments):
            command = [Path(program).resolve(), "--silent", "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=USER, cwd=folder, check=True, timeout=120)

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


@pytest.fixture(scope="session")
def mariadb(need):
    """With no accounts, it needs no system tables. Only the folder's owner reaches its socket."""
    program = shutil.which("mariadbd") or shutil.which("mariadbd", path="/usr/sbin")
    need(program, "MariaDB is not installed: mariadbd is neither in /usr/sbin nor on PATH")
    with server_folder() as folder:
        socket, log = Path(folder, "socket"), Path(folder, "log")
        command = [program, "--no-defaults", "--skip-networking", "--skip-grant-tables"]
        command += [f"--datadir={folder}", f"--tmpdir={folder}", f"--socket={socket}"]
        command += [f"--log-error={log}.txt", "--skip-innodb", "--default-storage-engine=MyISAM"]
        command += ["--max-connections=10", "--table-open-cache=100"]
        with subprocess.Popen(command, user=USER, cwd=folder) as server:
            try:
                deadline = time.monotonic() + 120
                while not socket.exists():
                    running = server.poll() is None and time.monotonic() < deadline
                    assert running, log.with_suffix(".txt").read_text()
                    time.sleep(0.05)
                with pymysql.connect(unix_socket=str(socket), user="tests") as connection:
                    connection.query("CREATE DATABASE tests CHARACTER SET utf8mb4")
                    connection.select_db("tests")
                    yield connection
            finally:
                server.kill()


SLOWER = [pytest.param(name, marks=pytest.mark.slow) for name in ("duckdb", "postgres", "mariadb")]


@pytest.fixture(params=["sqlite", *SLOWER])
def database(request):
    return Database(request.param, request.getfixturevalue(request.param))
