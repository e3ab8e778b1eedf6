"""Names, as the macros in `macros/inputs/names.sql` read them."""

import re
from collections.abc import Iterable

from lanewatch.files.text import compose
from lanewatch.inputs.stores.text import GARBLED
from lanewatch.project.package import macro_value

_FORM = macro_value("name_form")
_NOT_A_NAME = re.compile("|".join(_FORM["not_a_name"]))
_STRAY = str.maketrans(_FORM["as_space"], " " * len(_FORM["as_space"]), _FORM["dropped"])


def normal_name(text: str) -> str:
    return compose(text).translate(_STRAY).strip(" \n")


def staged_cell(column: str, text: str) -> str:
    """A seed's cell, as staging has it."""
    return normal_name(text) if column in _FORM["seed_columns"] else text.strip(" ")


def has_name_form(name: str) -> bool:
    return len(name) <= _FORM["max_length"] and not _NOT_A_NAME.search(name.lower())


class Names:
    def __init__(self, declared: Iterable[str]) -> None:
        self.exceptions = frozenset(name for name in declared if not has_name_form(name))
        """The names that pass only because they are declared."""

    def read(self, text: str) -> str:
        """The name in its one spelling, or GARBLED for what may be a user's text."""
        name = normal_name(text)
        return name if name in self.exceptions or has_name_form(name) else GARBLED
