"""Values as text that a person can read, and that no terminal or CI runner will act on."""

import re
from collections.abc import Sequence
from datetime import datetime

UNKNOWN = "unknown"

# Control characters, line separators, direction overrides, and what XML or UTF-8 cannot hold.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_COMMAND = re.compile(r"`([\w -]+)`")


def plain(value: object) -> str:
    """One line, in which each unprintable character is spelled as its escape."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], str(value))


def inert(output: str) -> str:
    """Break up the two forms that a GitHub Actions runner takes for a command in a log."""
    return re.sub(r"(?m)^(\s*):(?=:)", r"\1: ", output).replace("##[", "## [")


def split_commands(fix: str) -> list[str]:
    """A rule's fix in pieces. Those at odd places are the commands that it had in backticks."""
    return _COMMAND.split(fix)


def number(value: int | None) -> str:
    return UNKNOWN if value is None else f"{value:,}"


def counted(value: int, one: str, many: str | None = None) -> str:
    return f"{value:,} {one if value == 1 else many or f'{one}s'}"


def percent(share: float) -> str:
    return "<0.1%" if 0 < share < 0.001 else f"{share:.0%}" if share >= 0.1 else f"{share:.1%}"


def day(value: datetime) -> str:
    return f"{value:%b} {value.day}"


def moment(value: datetime | None) -> str:
    return UNKNOWN if value is None else f"{value:%Y-%m-%d %H:%M} UTC"


def age(value: datetime, now: datetime) -> str:
    """In the largest unit of which there are at least two."""
    minutes = int((now - value).total_seconds() // 60)
    for unit, size in (("day", 1440), ("hour", 60)):
        if minutes >= 2 * size:
            return counted(minutes // size, unit)
    return counted(max(minutes, 0), "minute")


def listed(names: Sequence[str], most: int = 12) -> str:
    more = f" and {len(names) - most:,} more" if names[most:] else ""
    return ", ".join(names[:most]) + more
