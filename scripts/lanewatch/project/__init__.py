"""A user's dbt project: reading its vars and registries, and keeping its seeds in step."""
