"""The Python that runs inside `dbt build`: checks before it, loading, and publishing."""
