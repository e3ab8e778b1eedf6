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
    import jinja2

    returned: list[Any] = []
    [file] = package_dir().glob(f"macros/*/{name}.sql")
    source = file.read_text(encoding="utf-8")
    template = jinja2.Environment().from_string(source, globals={"return": returned.append})
    getattr(template.module, name)()
    return returned[0]
