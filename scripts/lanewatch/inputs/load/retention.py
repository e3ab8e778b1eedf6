"""Which rows of the mirror are past `lanewatch_mirror_days`."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Self

from lanewatch.inputs.load.workspace import Workspace
from lanewatch.inputs.stores.base import FIRST

_IS_PAST = "at_utc <= timezone('UTC', now())"


@dataclass(frozen=True)
class Retention:
    mirror: str
    first_day: date
    first_position: int
    """No row from here on expires, so that the store and the mirror can be compared row by row."""

    @classmethod
    def of(cls, workspace: Workspace, mirror: str, days: int | None) -> Self | None:
        """The days count back from the newest event, so that a log which stops is not erased."""
        newest = days and workspace.value(f"select max(at_utc) from {mirror} where {_IS_PAST}")
        if not days or not newest:
            return None
        first_day = newest.date() - timedelta(days)
        first_position = workspace.value(
            f"select coalesce(min(position), {FIRST}) from {mirror}"
            f" where at_utc >= ? and {_IS_PAST}",
            first_day,
        )
        return cls(mirror, first_day, first_position)

    @property
    def expired(self) -> str:
        """A table and a `where`. A turn expires whole, since a part would seem to lack lanes."""
        is_old = (
            f"coalesce(at_utc < date '{self.first_day}', position is not null)"
            f" and coalesce(position < {self.first_position}, true)"
        )
        return f"""{self.mirror} as expired where {is_old} and not exists (
            from (select install_id, turn_id from {self.mirror} where not ({is_old})) as kept
            where kept.turn_id = expired.turn_id and kept.turn_id <> ''
                and kept.install_id is not distinct from expired.install_id
        )"""
