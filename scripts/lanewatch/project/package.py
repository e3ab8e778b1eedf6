"""Find the dbt package that belongs to this install, and call its macros without dbt.

The SQL and the commands need the same roles, presets and checks of settings. They are written once,
in Jinja, since a warehouse runs no Python of ours and dbt takes ten seconds to parse a project.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

from lanewatch.errors import LanewatchError


class SettingError(LanewatchError):
    """What the macro `refuse` says."""

    def __init__(self, name: str, problem: str) -> None:
        super().__init__(f"lanewatch_{name} {problem}.")
        self.name, self.problem = name, problem


def package_dir() -> Path:
    """The dbt project inside the wheel, or the checkout for an editable install."""
    here = Path(__file__).resolve().parents[1]
    bundled = here / "dbt_package"
    return bundled if bundled.is_dir() else here.parents[1]


@cache
def macro_value(name: str) -> Any:
    """What a macro returns that reads no var."""
    return Macros()[name]()


class Macros:
    """The namespace `lanewatch` of a project with these vars. No macro can reach a database."""

    def __init__(self, variables: Mapping[str, Any] | None = None) -> None:
        self._context = {
            "lanewatch": self,
            "project_name": "",
            "var": (variables or {}).get,
            "modules": _Modules(),
            "return": _give,
            "zip": zip,
        }

    def __iter__(self) -> Iterator[str]:
        return iter(_files())

    def __getitem__(self, name: str) -> Callable[..., Any]:
        macro = getattr(_template(_files()[name]).make_module(self._context), name)

        def call(*arguments: Any, **options: Any) -> Any:
            try:
                return macro(*arguments, **options)
            except _Returned as returned:
                return returned.args[0]

        return call

    def render(self, model: str, ref: Callable[[str], str]) -> str:
        """The SQL of a model that needs nothing of dbt's but `ref` and `config`."""
        import jinja2

        return jinja2.Template(model).render(self._context, ref=ref, config=lambda **_: "")

    def refuse(self, name: str, problem: str) -> NoReturn:
        raise SettingError(name, problem)


class _Returned(BaseException):
    """As in dbt, `return` ends a macro."""


class _Modules:
    __getitem__ = staticmethod(import_module)


def _give(value: Any) -> NoReturn:
    raise _Returned(value)


@cache
def _files() -> dict[str, Path]:
    files = package_dir().glob("macros/*/*.sql")
    return {name: f for f in files for name in re.findall(r"% macro (\w+)", f.read_text("utf-8"))}


@cache
def _template(file: Path) -> Any:
    import jinja2

    return jinja2.Environment(extensions=["jinja2.ext.do"]).from_string(file.read_text("utf-8"))
