"""A user's dbt project: making one, reading its vars, and keeping its seeds in step."""
