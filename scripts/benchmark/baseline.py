"""What a user would do instead: ask SQLite directly, with the stores' own indexes.

A question about recent activity has the window that lanewatch gives it. Every result is fetched.
Where a question has two good forms, both are timed and the faster one counts.
"""

import argparse
import json
import time
import tomllib
from pathlib import Path
from typing import NamedTuple

from benchmark.generate import extent, reading
from lanewatch.demo.clock import text
from lanewatch.demo.schema import Stores

QUERIES = {
    "silent lanes": """
        select value from json_each(:declared)
        except
        select lane from turn_events where kind = 'inject' and at > datetime(:now, '-30 days')
    """,
    "each lane's last row": """
        select lane, max(at), count(*) from turn_events where kind = 'inject' group by lane
    """,
    "lanes by source": """
        select source, lane, count(*) from turn_events
        where kind = 'inject' and at > datetime(:now, '-7 days')
        group by source, lane
    """,
    "on a receipt, not in the log": """
        select distinct receipts.turn_id, json_extract(shown.value, '$.lane')
        from turn_receipts as receipts, json_each(receipts.lanes) as shown
        where json_valid(receipts.lanes)
            and not exists (
                select 1 from turn_events
                where turn_id = receipts.turn_id and lane = json_extract(shown.value, '$.lane')
            )
            and exists (
                select 1 from turn_events where turn_id = receipts.turn_id and kind = 'turn/end'
            )
    """,
    # Receipts have no index on turn_id, so they drive the join and the log's index is used.
    "in the log, not on a receipt": """
        select events.turn_id, events.lane
        from turn_receipts as receipts join turn_events as events using (turn_id)
        where events.kind = 'inject' and json_valid(receipts.lanes)
        except
        select turn_id, json_extract(shown.value, '$.lane')
        from turn_receipts, json_each(lanes) as shown
        where json_valid(lanes)
    """,
    "the key by day": """
        select date(created_at), count(nullif(source_ref, '')), count(*) from memory_chunks
        where scope like 'capture:%'
        group by 1
    """,
    "memories per save": """
        select saves.id, coalesce(kept.memories, 0)
        from gateway_conversations as saves
        left join (
            select source_ref, count(*) as memories from memory_chunks
            where not archived and invalid_at is null
            group by source_ref
        ) as kept on kept.source_ref = saves.id
        where (saves.source like 'capture:%' or saves.source = 'openai-compat')
            and saves.deleted_at is null
    """,
}
OTHER_FORMS = {
    "on a receipt, not in the log": """
        select distinct receipts.turn_id, json_extract(shown.value, '$.lane')
        from (
            select turn_id, lanes, (
                select case when max(kind = 'turn/end') then ',' || group_concat(lane) || ',' end
                from turn_events where turn_id = turn_receipts.turn_id
            ) as logged
            from turn_receipts where json_valid(lanes)
            limit -1  -- keeps SQLite from reading the turn again for each lane
        ) as receipts, json_each(receipts.lanes) as shown
        where instr(receipts.logged, ',' || json_extract(shown.value, '$.lane') || ',') = 0
    """,
    "in the log, not on a receipt": """
        select distinct events.turn_id, events.lane
        from (
            select turn_id, group_concat(lanes) as lanes from turn_receipts
            where json_valid(lanes) group by turn_id
        ) as receipts
        cross join turn_events as events using (turn_id)
        where events.kind = 'inject' and instr(receipts.lanes, '"' || events.lane || '"') = 0
    """,
}


class Answer(NamedTuple):
    question: str
    rows: int
    seconds: float
    cpu_seconds: float


def ask(root: Path) -> list[Answer]:
    """Put each question to a generated install."""
    registry = tomllib.loads((root / "lanes.toml").read_text(encoding="utf-8"))
    declared = json.dumps([lane["name"] for lane in registry["lane"]])
    parameters = {"declared": declared, "now": text(extent(root)[0])}
    with reading(Stores.under(root)) as stores:

        def timed(question: str, query: str) -> Answer:
            wall, cpu = time.perf_counter(), time.process_time()
            rows = len(stores.execute(query, parameters).fetchall())
            return Answer(question, rows, time.perf_counter() - wall, time.process_time() - cpu)

        answers = {question: timed(question, query) for question, query in QUERIES.items()}
        for question, query in OTHER_FORMS.items():
            other = timed(question, query)
            if other.seconds < answers[question].seconds:
                answers[question] = other
    return list(answers.values())


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmark.baseline", description=__doc__)
    parser.add_argument("dir", type=Path, help="a generated install")
    for question, rows, seconds, cpu_seconds in ask(parser.parse_args().dir):
        print(f"{question:30} {rows:9,} rows {seconds:7.2f} s {cpu_seconds:7.2f} s of CPU")


if __name__ == "__main__":
    main()
