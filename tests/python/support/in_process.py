"""Run dbt inside the test process, where it is imported once and its templates stay compiled.

That halves the cost of a build. The project is still parsed and built by dbt itself.
"""

import io
from contextlib import chdir, redirect_stderr, redirect_stdout
from functools import cache
from unittest.mock import patch

import jinja2

_code = {}
_compile = jinja2.Environment.compile


def _compile_once(environment, source, *arguments, **options):
    key = (type(environment), source)
    if key not in _code:
        _code[key] = _compile(environment, source, *arguments, **options)
    return _code[key]


@cache
def _prepare():
    from dbt_common.clients.jinja import MacroFuzzEnvironment
    from dbt_common.tests import enable_test_caching

    enable_test_caching()
    patch.object(MacroFuzzEnvironment, "compile", _compile_once).start()


def invoke(arguments, cwd, manifest=None):
    """Gives the exit status that the command would have, and what it printed."""
    from dbt.cli.main import dbtRunner

    _prepare()
    with io.StringIO() as output, chdir(cwd), redirect_stdout(output), redirect_stderr(output):
        try:
            done = dbtRunner(manifest).invoke([str(argument) for argument in arguments])
        finally:
            _let_go()
        return 2 if done.exception else int(not done.success), output.getvalue()


def _let_go():
    """Give up what a build holds until its process ends."""
    from dbt.adapters.duckdb.connections import DuckDBConnectionManager
    from dbt.adapters.factory import reset_adapters
    from dbt.selected_resources import set_selected_resources
    from dbt_common.events.event_manager_client import cleanup_event_logger

    from lanewatch.build import duckdb_plugin

    if environment := DuckDBConnectionManager._ENV:
        environment.close()
    DuckDBConnectionManager.close_all_connections()
    reset_adapters()
    set_selected_resources([])
    cleanup_event_logger()
    for lock in duckdb_plugin._locks.values():
        lock.release(force=True)
