"""Make a new dbt project that uses the package."""
