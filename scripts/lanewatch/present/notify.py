"""Send what opened and what cleared, through Apprise. No message here may name the address."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress

from lanewatch.errors import LanewatchError
from lanewatch.files.atomic import write_files
from lanewatch.present.marts import Marts, Row
from lanewatch.present.words import counted, plain
from lanewatch.project.config import Project

VARIABLE = "LANEWATCH_NOTIFY_URL"
_MOST_LINES = 10
_MOST_CHARS = 400
_BRACKETS = str.maketrans("<>[]", "\u2039\u203a()")
# The marks of a mention, a channel, an address and a host's name. A space of no width ends each.
_LIVE = re.compile(r"[@#]|:(?=//)|(?<=mailto):|\.(?=[^\W\d_])|\.(?=\d+\.\d+\.\d)")
_CHANGES = """
    select
        history.rule, history.subject, history.severity, history.message, findings.owner,
        opened_in_build > $sent and ($sent > 0 or is_open) as has_opened, is_open
    from finding_history as history
    left join findings
        on is_open and history.rule = findings.rule and history.subject = findings.subject
    where
        greatest(opened_in_build, cleared_in_build) > $sent
        -- The first message ever tells what stands, and not the whole history.
        and ($sent > 0 or is_open or cleared_in_build = $build)
        and history.severity <> 'info' and is_waived is not true and is_in_outage is not true
    order by history.severity, history.rule <> 'outage', history.rule, history.subject
"""


class Notifier:
    """Made before the build, so that a wrong address is told at once and dbt never sees it."""

    def __init__(self, project: Project) -> None:
        try:
            import apprise
        except ImportError:
            raise LanewatchError(
                "--notify needs Apprise. Install lanewatch with its extra, as in "
                '`pip install ".[notify]"`.'
            ) from None
        self._project = project
        self._last_sent = project.root / "state" / "notified_build"
        self._apprise = apprise.Apprise()
        addresses = os.environ.pop(VARIABLE, "").split()
        if not addresses or not all(map(self._add, addresses)):
            fault = "holds an address that Apprise does not know" if addresses else "is not set"
            raise LanewatchError(
                f"{VARIABLE} {fault}. Set it to a webhook's URL, or to one of Apprise's, such as "
                "mailtos://USER:PASSWORD@HOST. Put a space between several."
            )

    def _add(self, address: str) -> bool:
        """A web address of no known service takes the message as JSON.

        Apprise passes on only the parameters that start with a minus.
        """
        as_json = re.sub("(?<=[?&])(?=.)", "-", re.sub("^http", "json", address))
        return self._apprise.add(address) or self._apprise.add(as_json)

    def tell_changes(self, marts: Marts) -> None:
        """Those of all builds since the last one that was told."""
        sent = 0
        with suppress(OSError, ValueError):
            sent = int(self._last_sent.read_bytes())
        build = marts.build["build_number"] - marts.build["is_look_back"]
        rows = marts.rows(_CHANGES, sent=sent, build=build)
        opened = [row for row in rows if row["has_opened"]]
        cleared = [row for row in rows if not row["is_open"]]
        if rows:
            lines = [*_section("Opened", opened), *_section("Cleared", cleared), marts.origin]
            title = f"{counted(len(opened), 'finding')} opened, {len(cleared):,} cleared"
            self._send(title, lines, is_bad=any(row["is_open"] for row in opened))
        write_files({self._last_sent: str(build).encode()})

    def tell_of_broken_build(self) -> None:
        self._send("the build broke", ["Nothing was audited. See logs/dbt.log."], is_bad=True)

    def _send(self, title: str, lines: list[str], *, is_bad: bool) -> None:
        from apprise import NotifyFormat, NotifyType

        if not self._apprise.notify(
            title=as_text(f"lanewatch, {self._project.root.name}: {title}"),
            body="\n".join(map(as_text, lines)),
            body_format=NotifyFormat.TEXT,
            notify_type=NotifyType.FAILURE if is_bad else NotifyType.SUCCESS,
        ):
            raise LanewatchError(
                f"The message could not be sent. Check {VARIABLE} and the network. "
                "What opened and cleared goes out with the next `audit --notify`."
            )


def _section(title: str, rows: list[Row]) -> Iterator[str]:
    if rows:
        yield f"{title}:"
        for row in rows[:_MOST_LINES]:
            line = f"- {row['severity'].upper()} {row['rule']} {row['subject']}"
            if title == "Opened":
                line += f": {(row['message'] or '')[:_MOST_CHARS]}"
                line += f" Owner: {row['owner']}." if row["owner"] else ""
            yield line
        if more := len(rows[_MOST_LINES:]):
            yield f"- and {more:,} more: see lanewatch findings"
        yield ""


def as_text(line: str) -> str:
    """One line that no chat or mail program takes for a mention, a link or a tag."""
    return _LIVE.sub("\\g<0>\u200b", plain(line).translate(_BRACKETS))
