"""Find the dbt package that belongs to this install, and read the tables that its macros hold."""

from functools import cache
from pathlib import Path
from typing import Any


def package_dir() -> Path:
    """The dbt project inside the wheel, or the checkout for an editable install."""
    here = Path(__file__).resolve().parents[1]
    bundled = here / "dbt_package"
    return bundled if bundled.is_dir() else here.parents[1]


@cache
def macro_value(name: str) -> Any:
    """What the constant macro in `macros/*/<name>.sql` returns.

    The SQL and the commands need the same roles and seed columns, so both read this one copy.
    """
    [file] = package_dir().glob(f"macros/*/{name}.sql")
    return call_macro(file, name)


def call_macro(file: Path, name: str, *arguments: Any) -> Any:
    """What a macro returns. It can use nothing of dbt's but `return` and `do`."""
    import jinja2

    returned: list[Any] = []
    source = file.read_text(encoding="utf-8")
    environment = jinja2.Environment(extensions=["jinja2.ext.do"])
    template = environment.from_string(source, globals={"return": returned.append})
    getattr(template.module, name)(*arguments)
    return returned[0]
