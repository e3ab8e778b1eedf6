"""The form of the DuckDB files that lanewatch writes."""

# That of the oldest DuckDB in pyproject.toml. Left alone, DuckDB 2.0 writes what 1.5 cannot read.
STORAGE_VERSION = "v1.5.0"

# This mart would grow as turns times lanes. It is published as a view, with the tables that it
# reads in a schema of their own.
VIEW = "turn_lanes"
PARTS = "parts"


def is_from_newer_duckdb(error: Exception) -> bool:
    """DuckDB has no exception class for it."""
    return "newer version of DuckDB" in str(error)
