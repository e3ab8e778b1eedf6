"""Generate a healthy synthetic log in which the lanes, stacks, slices and turns grow together.

A turn has seven lanes at any scale, so the log itself grows only as the turns do.
"""

import argparse
import json
from pathlib import Path

import duckdb

from lanewatch.demo.clock import AS_OF, DAY

LANES, STACKS, CUSTOMERS, TURNS = 20, 4, 10, 25_000
DAYS = 35

# Two lanes are on every turn, each stack has three of its own, and a turn takes two of the rest.
_EVENTS = """
    with turns as (
        select
            n,
            cast(hash(n, 'stack') % $stacks as integer) as stack,
            cast(hash(n, 'customer') % $customers as integer) as customer,
            cast(hash(n, 'tool') % $tools as integer) as tool,
            $start + to_seconds((n * $seconds) // $turns) as started_at
        from range($turns) as numbers (n)
    )
    select
        n * 9 + seq + 1 as id,
        md5(cast(n as text)) as turn_id,
        seq,
        started_at + to_seconds(seq) as "at",
        case seq when 0 then 'turn/start' when 8 then 'turn/end' else 'inject' end as kind,
        'lane_' || case
            when seq in (1, 2) then seq - 1
            when seq in (3, 4, 5) then 2 + 3 * stack + seq - 3
            when seq in (6, 7) then 2 + 3 * $stacks + (tool + seq) % $tools
        end as lane,
        cast(400 + hash(n, seq) % 200 as integer) as chars,
        'stack_' || stack as stack,
        'customer_' || customer as customer_id
    from turns cross join range(9) as steps (seq)
    order by id
"""


def generate(root: Path, scale: int, turns: int = TURNS) -> None:
    """Write a log that ends at the demo's clock, and its registries."""
    lanes, stacks = LANES * scale, STACKS * scale
    store, lanes_file, stacks_file = _files(root)
    store.mkdir(parents=True)
    lanes_file.write_text("".join(f"lane_{n}\n" for n in range(lanes)))
    stacks_file.write_text(json.dumps({"stacks": [{"name": f"stack_{n}"} for n in range(stacks)]}))
    sizes = {
        "stacks": stacks,
        "customers": CUSTOMERS * scale,
        "tools": lanes - 2 - 3 * stacks,
        "turns": turns * scale,
        "start": AS_OF - DAYS * DAY,
        "seconds": int((DAYS * DAY).total_seconds()) - 60,
    }
    with duckdb.connect() as con:
        con.sql(_EVENTS, params=sizes).write_parquet(str(store / "events.parquet"))


def options(root: Path) -> list[str | Path]:
    """Those that `init` needs."""
    store, lanes, stacks = _files(root)
    return ["--store", store, "--lanes", lanes, "--stacks", stacks, "--by", "customer_id"]


def _files(root: Path) -> tuple[Path, Path, Path]:
    return root / "store", root / "lanes.txt", root / "stacks.json"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmark.many_lanes", description=__doc__)
    parser.add_argument("dir", type=Path, help="a new folder")
    parser.add_argument("--scale", type=int, default=1, help="default: %(default)s")
    parser.add_argument("--turns", type=int, default=TURNS, help="at scale 1; default: %(default)s")
    args = parser.parse_args()
    generate(args.dir, args.scale, args.turns)
    print("lanewatch audit --as-of", AS_OF.isoformat(), *options(args.dir))


if __name__ == "__main__":
    main()
