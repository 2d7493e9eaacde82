"""From sqlglot's own dialect to a database's."""

import sqlglot
from sqlglot import exp

from lpmodels.inputs.parameters import check_choice

TESTED = ("sqlite", "duckdb", "postgres")
_LARGEST_EXPONENT = 700  # PostgreSQL raises an error where exp overflows or underflows
_LINE = 50  # characters, past which a rule gets lines of its own


def dialect_named(name: str) -> str:
    others = sorted({each.value for each in sqlglot.Dialects} - {"", *TESTED})
    check_choice("dialect", name, (*TESTED, "postgresql", *others))
    return "postgres" if name == "postgresql" else name


def translated(expression: str, dialect: str, *, pretty: bool = False) -> str:
    tree = exp.Paren(this=sqlglot.parse_one(expression))
    for node in list(tree.find_all(exp.Exp, exp.Literal, exp.Boolean)):
        if isinstance(node, exp.Exp):
            above = exp.func("GREATEST", node.this, exp.convert(-_LARGEST_EXPONENT), copy=False)
            node.set("this", exp.func("LEAST", above, exp.convert(_LARGEST_EXPONENT), copy=False))
        elif isinstance(node, exp.Boolean):
            if dialect == "sqlite":  # where TRUE may name a column
                node.replace(exp.convert(int(node.this)))
        elif dialect == "duckdb" and node.is_number and "." in node.name and "e" not in node.name:
            node.set("this", f"{node.name}e0")  # or it is a DECIMAL, which rounds and overflows
    try:
        return tree.this.sql(
            dialect,
            copy=False,
            pretty=pretty,
            max_text_width=_LINE,
            unsupported_level=sqlglot.ErrorLevel.RAISE,
        )
    except sqlglot.UnsupportedError as error:
        raise ValueError(
            f"sqlglot cannot write this model for {dialect}: {error}. Use one of {TESTED}."
        ) from error
