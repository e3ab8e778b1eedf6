"""The Python around `dbt build`: starting it, checks before it, loading, and publishing."""
