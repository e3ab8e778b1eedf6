"""The `lanewatch` command."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from lanewatch.errors import LanewatchError
from lanewatch.files.private import write_privately

COMMANDS = (
    "audit", "findings", "explain", "report", "waive", "init", "sync", "scan", "fetch", "stacks",
    "measure", "diff",
)  # fmt: skip
BAD_INPUT = 2


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    write_privately()
    args = _parser().parse_args(argv)
    try:
        status: int = args.run(args)
        sys.stdout.flush()
    except LanewatchError as error:
        print(f"lanewatch: {error}", file=sys.stderr)
        return BAD_INPUT
    except BrokenPipeError:  # As under `| head`. Python would complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130
    return status


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="lanewatch",
        description="Audit an AI agent's stores and traces, and read the results. "
        "Start with `lanewatch audit --store PATH`.",
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in COMMANDS:
        module = import_module(f"lanewatch.cli.{name}")
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        if name not in ("audit", "init", "measure", "diff"):  # These make a project of their own.
            command.add_argument(
                "--project-dir",
                type=Path,
                metavar="DIR",
                help="the dbt project (default: the nearest at or above this folder, or ./audit)",
            )
        command.set_defaults(run=module.run)
    return parser


class _Version(argparse.Action):
    """Looks the version up only when asked, since that import is slow."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"lanewatch {version('lanewatch')}")
        parser.exit()
