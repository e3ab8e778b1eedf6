"""The dbt that `lanewatch audit` starts: that of this environment, which cron has not on its PATH.

It takes no option from the environment, and ends when the command that started it does.
"""

import os
import threading
from typing import Any

from lanewatch.build.garbage import collect_less_often


def _forget_options_of_other_projects(cli: Any) -> None:
    """DBT_TARGET, DBT_WARN_ERROR and their like would change what is built, or the exit status."""
    for option in (*cli.params, *cli.commands["build"].params):
        names = [option.envvar] if isinstance(option.envvar, str) else option.envvar or []
        for name in names if option.name != "profiles_dir" else ():
            os.environ.pop(name, None)


def _end_with_the_parent() -> None:
    """The parent holds the other end of standard input, which closes however it dies."""
    os.read(0, 1)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_end_with_the_parent, daemon=True).start()
    collect_less_often()  # Before the import, which makes half of dbt's objects.
    from dbt.cli.main import cli

    _forget_options_of_other_projects(cli)
    cli(prog_name="dbt")
