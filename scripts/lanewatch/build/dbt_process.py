"""The dbt that `lanewatch audit` starts: that of this environment, which cron has not on its PATH.

It takes no option from the environment, prints its log as JSON, and ends when the command that
started it does.
"""

import os
import sys
import threading
import traceback
from typing import Any

from lanewatch.build.garbage import collect_less_often


def _run(arguments: list[str]) -> int:
    """Gives the exit status that the `dbt` command would have."""
    from dbt.cli.main import cli, dbtRunner
    from dbt_common.events.functions import msg_to_json
    from dbt_common.exceptions import env_secrets, scrub_secrets

    def print_event(event: Any) -> None:
        """dbt's own JSON log would first spell out each debug event, and then drop it."""
        if event.info.level != "debug":
            sys.stdout.write(scrub_secrets(msg_to_json(event), env_secrets()) + "\n")
            sys.stdout.flush()

    _forget_options_of_other_projects(cli)
    done = dbtRunner(callbacks=[print_event]).invoke([*arguments, "--log-level=none"])
    if done.exception:
        traceback.print_exception(done.exception)  # It is shown only if dbt logged no error.
        return 2
    return int(not done.success)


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
    collect_less_often()  # Before dbt is imported, which makes half of its objects.
    sys.exit(_run(sys.argv[1:]))
