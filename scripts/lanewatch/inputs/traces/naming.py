"""What is kept of a call's name. A span's own name is free-form, and often holds what was asked."""

import re
from collections.abc import Collection
from datetime import date, timedelta
from fnmatch import fnmatchcase
from typing import Any

from msgspec import Struct

from lanewatch.inputs.load.names import Names, Sightings, digest, normal_name
from lanewatch.inputs.traces.conventions import ANY
from lanewatch.inputs.traces.steps import OPERATION, Fetch
from lanewatch.inputs.traces.values import as_name, decoded, first, leaves

_INPUT = (*ANY.query, *ANY.arguments)
_IDENTIFIER = re.compile(r"[A-Za-z_][\w.:-]*", re.ASCII)
_HANDOFF = re.compile(r"handoff to [\w-]+", re.ASCII)  # As OpenInference names one.
_BEGINNING = 20  # A name may hold no more of a long input than its beginning.
_LONGEST_INPUT = 10_000
_NANOSECONDS_A_DAY = 86_400 * 10**9


class Claim(Struct):
    """What one trace says of a call's name. Whether that is kept depends on the other traces."""

    prefix: str
    name: str
    without_input: str
    is_given: bool
    occasion: str
    start: int


def claim_of(call: Fetch, offered: Collection[str], occasion: str) -> Claim:
    name, is_given = call.name, _is_given(call, offered)
    if not is_given and (asked := first(call.span.attributes, _INPUT)) is not None:
        name = as_name(_without_input(OPERATION.sub("", call.span.name), asked)) or ""
        is_given = _IDENTIFIER.fullmatch(name) is not None
    return Claim(call.span.kind + ":", call.name, name, is_given, occasion, call.span.start)


def kept_name(claim: Claim, names: Names) -> str:
    """Such as `tool:search`, or a stand-in until the name has its evidence."""
    prefix, name = claim.prefix, claim.without_input
    if claim.name in names.declared or prefix + claim.name in names.declared:
        return prefix + claim.name
    lane = prefix + (name or "unnamed")
    if name in ("", "unnamed") or name in names.declared or not names.needs_evidence(lane):
        return lane
    if claim.is_given:
        return names.accept(lane, prefix)
    day = date(1970, 1, 1) + timedelta(min(claim.start, 2**63) // _NANOSECONDS_A_DAY)
    days = (day.isoformat(),) if claim.start > 0 else ()
    kept = names.sight(lane, Sightings((digest(claim.occasion),), days), prefix)
    # The pattern of a group of lanes is the user's own, and puts the call in that group.
    patterns = (p for p in names.groups if fnmatchcase(lane, p) and not fnmatchcase(kept, p))
    return next(patterns, kept)


def _is_given(call: Fetch, offered: Collection[str]) -> bool:
    """Whether an attribute, a convention or the tools on offer give the name."""
    if call.has_source or call.span.name in ANY.span_names or call.name == call.span.kind:
        return True
    return call.is_tool and (
        bool(first(call.span.attributes, ANY.tool_name))
        or call.asker is not None
        or _HANDOFF.fullmatch(call.name) is not None
        or call.name in offered
    )


def _without_input(name: str, asked: Any) -> str:
    """The name up to where it quotes the input, in any letter case."""
    end = len(name)
    for text in _texts(asked):
        if beginning := normal_name(text[:_LONGEST_INPUT])[:_BEGINNING]:
            after = "" if len(text) > _BEGINNING else "(?![a-z0-9])"
            if found := re.search(f"(?<![a-z0-9]){re.escape(beginning)}{after}", name, re.I):
                end = min(end, found.start())
    return name if end == len(name) else name[:end].rstrip(" \"'([{=")


def _texts(asked: Any) -> list[str]:
    """Among arguments, a lone word that is no query may well be the program's, as an index is."""
    value = decoded(asked)
    if not isinstance(value, dict) or len(value) == 1:
        return leaves(value)
    phrases = [text for text in leaves(value) if not _IDENTIFIER.fullmatch(text)]
    return [*leaves(value.get("query")), *phrases]
