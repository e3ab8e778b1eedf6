"""Names, as the macros in `macros/inputs/names.sql` read them. `name_form` has the tables."""

import hashlib
import re
from collections.abc import Iterable
from typing import NamedTuple

from lanewatch.files.text import compose
from lanewatch.inputs.stores.text import GARBLED
from lanewatch.project.package import macro_value

_FORM = macro_value("name_form")
_NOT_A_NAME = re.compile("|".join(_FORM["not_a_name"]))
_STRAY = str.maketrans(_FORM["as_space"], " " * len(_FORM["as_space"]), _FORM["dropped"])
_OPAQUE = re.compile(_FORM["opaque"])

SECRET = re.compile("|".join(_FORM["secret"]))
STAND_IN = re.compile(rf"\((?:unnamed|secret) [0-9a-f]{{{_FORM['digits']}}}\)")
ENOUGH: int = max(max(row["occasions"], row["days"]) for row in _FORM["evidence"])
"""No more occasions or days than this need be remembered of a value."""


def normal_name(text: str) -> str:
    return compose(text).translate(_STRAY).strip(" \n")


def staged_cell(column: str, text: str) -> str:
    """A seed's cell, as staging has it."""
    return normal_name(text) if column in _FORM["seed_columns"] else text.strip(" ")


def has_name_form(name: str) -> bool:
    return len(name) <= _FORM["max_length"] and not _NOT_A_NAME.search(name.lower())


def digest(text: str) -> str:
    return hashlib.md5(text.encode(), usedforsecurity=False).hexdigest()[: _FORM["digits"]]


def stand_in(text: str, label: str = "unnamed") -> str:
    return f"({label} {digest(text)})"


def without_secret(text: str) -> str:
    """An id, a slice or a name as it is written, unless it holds a credential."""
    return stand_in(text.strip(" "), "secret") if SECRET.search(text.lower()) else text


class Sightings(NamedTuple):
    """Where a value was seen. Seeing the same rows again adds nothing."""

    occasions: tuple[str, ...] = ()
    """Digests of the ids of conversations, turns or saves."""
    days: tuple[str, ...] = ()

    def joined(self, other: "Sightings") -> "Sightings":
        pairs = zip(self, other, strict=True)
        return Sightings(*(tuple(sorted({*own, *more})[:ENOUGH]) for own, more in pairs))

    def are_enough_for(self, name: str) -> bool:
        return any(
            len(self.occasions) >= row["occasions"]
            and len(self.days) >= row["days"]
            and re.search(row["spelling"], name)
            for row in _FORM["evidence"]
        )


class Names:
    """Decides, during one load, which values are kept as they are written."""

    def __init__(self, declared: Iterable[str] = (), groups: Iterable[str] = ()) -> None:
        self.declared = frozenset(declared)
        self._in_any_case = frozenset(name.lower() for name in self.declared)
        self.groups = tuple(groups)
        """The patterns by which the user puts traced names into lanes."""
        self.exceptions = frozenset(name for name in self.declared if not has_name_form(name))
        """The names that pass only because they are declared."""
        self.known: set[str] = set()
        """The values that have had their evidence."""
        self.stored: dict[str, Sightings] = {}
        """By stand-in, the sightings of the values that earlier loads withheld."""
        self.sightings: dict[str, Sightings] = {}
        """The same, of those that this load has withheld."""
        self.withheld: dict[str, str] = {}
        """What this load has put in the place of each text. It is never written anywhere."""
        self.earned: dict[str, str] = {}
        """By stand-in, the names that may now take their place in the rows."""

    def read(self, text: str, *, may_be_hash: bool = True) -> str:
        """The name in its one spelling, GARBLED for a user's text, or a credential's stand-in."""
        name = normal_name(text)
        if name in self.declared:
            return name
        if SECRET.search(name.lower()) or (not may_be_hash and _OPAQUE.search(name.lower())):
            return self.withheld.setdefault(name, stand_in(name, "secret"))
        return name if has_name_form(name) else GARBLED

    def needs_evidence(self, name: str) -> bool:
        return not (
            name in self.known
            or name.lower() in self._in_any_case
            or name in ("", GARBLED)
            or STAND_IN.search(name)
        )

    def sight(self, name: str, seen: Sightings, prefix: str = "") -> str:
        """What to keep of `name`, seen once more. `prefix`, with which it starts, always stays."""
        key = prefix + stand_in(name)
        seen = seen.joined(self.sightings.get(key) or self.stored.get(key, Sightings()))
        if seen.are_enough_for(name.removeprefix(prefix)):
            return self.accept(name, prefix)
        self.sightings[key], self.withheld[name] = seen, key
        return key

    def accept(self, name: str, prefix: str = "") -> str:
        """What to keep of a value that is now known to be a name.

        Rows of earlier loads have its stand-in until this one ends. So have the new ones, or the
        mirror would not know its own rows in the store.
        """
        key = prefix + stand_in(name)
        self.withheld.pop(name, None)
        if key in self.stored or key in self.sightings:
            self.earned[key] = name
        if key in self.stored:
            return key
        self.known.add(name)
        return name
