"""The settings that a program keeps beside its store, as a table for a preset's query."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from lanewatch.inputs.stores.sql import enclosed, identifier, literal

UNREADABLE = "(unreadable)"


def with_settings(query: str, store: Path, wanted: Mapping[str, Any] | None) -> str:
    """`query`, with `store_settings` in scope: one row of text, NULL for a key that is not set."""
    if not wanted:
        return query
    keys = wanted["keys"]
    try:
        written = yaml.safe_load((store.parent / wanted["file"]).read_bytes())
        values = [_at(written, key) for key in keys]
    except FileNotFoundError:
        values = [None] * len(keys)
    except (OSError, yaml.YAMLError):
        values = [UNREADABLE] * len(keys)
    columns = ", ".join(
        f"cast({'null' if value is None else literal(value)} as text) as {identifier(key)}"
        for key, value in zip(keys, values, strict=True)
    )
    return f"with store_settings as (select {columns}) select * from {enclosed(query)}"


def _at(settings: Any, key: str) -> str | None:
    for part in key.split("."):
        settings = settings.get(part) if isinstance(settings, dict) else None
    return None if settings is None else str(settings).strip()
