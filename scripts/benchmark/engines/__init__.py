"""Start a local PostgreSQL or Spark and fill it, for the benchmark and for tests/engines."""
