"""One verdict, the row of its table, and the evidence."""

from collections import Counter
from collections.abc import Iterator

from rich.console import RenderableType
from rich.text import Text

from lanewatch.present import delivery
from lanewatch.present.explain import evidence
from lanewatch.present.explain.lookup import find
from lanewatch.present.marts import Marts, Row
from lanewatch.present.terminal import grid, render, text

_MOST_INSTALLS = 5
_EVIDENCE = {"lane": evidence.of_lane, "turn": evidence.of_turn, "save": evidence.of_save}


def explain(marts: Marts, kind: str, typed: str, install: str | None = None) -> str:
    if kind == "lane" and (costs := list(evidence.of_undeclared_part(marts, typed))):
        title = Text.assemble(text(f"Lane {typed}: "), text("a part of the prompts", "bold"))
        facts = grid((text(name, "dim"), fact) for name, fact in costs)
        return render([text(marts.origin, "dim"), "", title, "", facts])
    rows = find(marts, kind, typed, install)
    topic = "turn" if kind == "receipt" else kind
    parts: list[RenderableType] = [text(marts.origin, "dim")]
    for row in rows[:_MOST_INSTALLS]:
        parts += _explanation(marts, topic, row)
    if rows[_MOST_INSTALLS:]:
        parts += ["", text(f"{len(rows):,} installs share this id. Choose one with --install.")]
    return render(parts)


def _explanation(marts: Marts, topic: str, row: Row) -> Iterator[RenderableType]:
    status, reason = row["outcome" if topic == "save" else "status"], row["reason"]
    verdict = marts.verdict(topic, status, reason)
    label, meaning = verdict.label, verdict.meaning
    code = f"{status}, {reason}" if reason else status
    if verdict.table_row and not verdict.shares_row:
        code += f", by row {verdict.table_row} of the {topic} table"
    facts = [("Verdict", code), *_EVIDENCE[topic](marts, row)]
    if topic == "lane" and status == "live" and _has_a_fault(marts, row["lane"]):
        label, meaning = marts.verdict("coverage", "faulty")[:2]
    if topic == "turn" and "receipts" not in marts.inputs and (calls := _calls(marts, row)):
        # With no receipts to compare, the question about a turn is what went into its prompt.
        label, meaning, facts = (
            calls,
            "Each call is listed with what became of its result.",
            facts[1:],
        )
    yield ""
    yield Text.assemble(text(f"{_title(topic, row)}: "), text(label, "bold"))
    yield text(meaning)
    yield ""
    yield grid((text(name, "dim"), fact) for name, fact in facts)


def _has_a_fault(marts: Marts, lane: str) -> bool:
    query = "from stack_lane_coverage where lane = $lane and status = 'faulty'"
    return bool(marts.rows(query, lane=lane))


def _calls(marts: Marts, turn: Row) -> str:
    counts = Counter(call["delivery"] for call in delivery.calls_of_turn(marts, turn["turn_id"]))
    words = {name: word for name, (_, word) in delivery.OUTCOMES.items()}
    return ", ".join(f"{counts[name]:,} {word}" for name, word in words.items() if counts[name])


def _title(topic: str, row: Row) -> str:
    name = row["lane" if topic == "lane" else f"{topic}_id"]
    title = f"Receipt {row['receipt_id']}" if name is None else f"{topic.capitalize()} {name}"
    return f"{title} of install {row['install_id']}" if row.get("install_id") else title
