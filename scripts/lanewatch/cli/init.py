"""Make a dbt project that audits a Vodou install, or any other store, registry or source tree."""

import argparse
import shlex
from pathlib import Path

from lanewatch.init.choices import FORMS
from lanewatch.init.request import Request

_REGISTRIES = ("lanes", "stacks", "processes")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="a new or empty folder")
    add_options(parser)


def add_options(parser: argparse._ActionsContainer) -> None:
    """`lanewatch audit` takes these too."""
    add = parser.add_argument
    add("--vodou", metavar="ROOT", type=Path, help="the root folder of a Vodou install")
    add(
        "--store",
        metavar="PATH",
        type=Path,
        action="append",
        help="traces, a SQLite or DuckDB file, or a folder of Parquet, CSV or JSON; repeatable",
    )
    add_reading_options(parser)
    for kind in _REGISTRIES:
        add(
            f"--{kind}",
            metavar="FILE",
            type=Path,
            help=f"the registry of {kind}: TOML, YAML, JSON, CSV or a list of names",
        )
    add("--source", metavar="TREE", type=Path, action="append", help="code to scan; repeatable")
    add(
        "--by",
        metavar="COLUMN",
        action="append",
        help="a column or trace attribute to slice the alarms by, such as a customer; repeatable",
    )
    add("--time-zone", metavar="ZONE", default="UTC", help="of times that name none (default: UTC)")
    add("--stack-variable", metavar="NAME", help="the variable in which launchers name their stack")


def add_reading_options(parser: argparse._ActionsContainer) -> None:
    add = parser.add_argument
    add(
        "--preset",
        metavar="NAME",
        help="the program that wrote the store, or none (default: recognised from the store)",
    )
    add(
        "--map",
        metavar="ROLE=NAME",
        action="append",
        help=f"{FORMS}; an empty name leaves it out; repeatable",
    )
    add("--date-order", choices=("dmy", "mdy"), help="how to read dates such as 03/04/2026")


def request_from(args: argparse.Namespace) -> Request:
    return Request(
        folder=args.folder,
        vodou=args.vodou,
        preset=args.preset,
        stores=args.store or [],
        registries={kind: path for kind in _REGISTRIES if (path := getattr(args, kind))},
        trees=args.source or [],
        maps=args.map or [],
        slices=list(dict.fromkeys(args.by or [])),
        time_zone=args.time_zone,
        date_order=args.date_order,
        stack_variable=args.stack_variable,
    )


def run(args: argparse.Namespace) -> int:
    from lanewatch.init.make import make_project

    print(make_project(request_from(args)))
    print(f"\nNext:\n  lanewatch audit {shlex.quote(str(args.folder))}")
    return 0
