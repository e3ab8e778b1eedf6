"""Put names and text into SQL. SQLite and DuckDB agree on all of it."""


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def enclosed(sql: str) -> str:
    """A user's query or expression in brackets, whether it ends in a semicolon or a comment."""
    return f"({sql.strip().rstrip(';')}\n)"
