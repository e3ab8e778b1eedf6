"""Fills the raw tables from the stores, the registries and the source. One row per problem."""

from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from lanewatch.build.ingest import ingest

    facts = dbt.ref("lanewatch_load_settings").fetchall()
    return ingest(session.cursor(), facts)
