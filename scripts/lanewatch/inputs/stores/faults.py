"""What can be wrong with a store. No message quotes a value: it may be a user's text."""

from pathlib import Path

from lanewatch.errors import LanewatchError


class MissingStoreError(LanewatchError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} does not exist. Check the store's path.")


class LockedStoreError(LanewatchError):
    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path} is locked by another program. "
            "Build again once that program has let go of it, or point lanewatch at a copy."
        )


class ForbiddenStoreError(LanewatchError):
    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path} cannot be read: permission denied. "
            "Give this user read access to it, or build as a user who has that."
        )


class CorruptStoreError(LanewatchError):
    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path} is corrupt: a part of it is damaged or cut off. "
            "Restore it from a backup, or copy or export it again."
        )


class NotAStoreError(LanewatchError):
    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path} is not a database, or is an encrypted one. Point the store's path at a "
            "SQLite file, a DuckDB file, or a folder of Parquet, CSV or JSON Lines files."
        )


class StoreChangedError(LanewatchError):
    """The rows read so far may not fit with the rest. Opening the store again cures it."""

    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} kept being rewritten while it was read. Build again.")


class QueryError(LanewatchError):
    """The store refused some SQL. The caller knows which setting it came from."""


class MissingTableError(QueryError):
    """The SQL names a table that the store lacks."""
