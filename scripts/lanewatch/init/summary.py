"""Tell the user what was mapped, and what that can answer."""

from collections.abc import Iterator
from pathlib import Path

from lanewatch.init.join import Join
from lanewatch.init.request import Input, Plan
from lanewatch.project.package import macro_value
from lanewatch.project.registry import KINDS

_SHOWN_MEANINGS = (("events", "kind"), ("extractions", "state"))
_COPIED = [
    "Only these columns are copied. Ids are copied as written, names only once they show",
    "themselves to be names, and states only as their meaning (docs/privacy.md).",
]


def summarise(plan: Plan, folder: Path, join: Join | None) -> str:
    questions = [_lanes(plan), _receipts(plan), *_saves(plan, join)]
    is_told = any(preset.shows for preset in plan.presets) or "trace_turns" in plan.inputs
    parts = [
        [f"Made a lanewatch project in {folder}."],
        *_recognised(plan),
        _section("Mapped", [*_mapped(plan), *(_COPIED if plan.inputs else [])]),
        _section("Notes", [*plan.notes, *([_joined(join)] if join else [])]),
        _section("Questions", [] if is_told else questions),
    ]
    return "\n\n".join("\n".join(lines) for lines in parts if lines)


def _section(title: str, lines: list[str]) -> list[str]:
    """Names come from stores, so control characters are spelled out."""
    shown = ("".join(c if c.isprintable() else ascii(c)[1:-1] for c in line) for line in lines)
    return [f"{title}:", *(f"  {line}" for line in shown)] if lines else []


def _recognised(plan: Plan) -> Iterator[list[str]]:
    for preset in plan.presets:
        yield [f"This is a store of {preset.title}, so the preset {preset.name} maps it."]
        yield _section("It can show", preset.shows)
        yield _section("It cannot show", preset.cannot_show)


def _mapped(plan: Plan) -> Iterator[str]:
    for role, found in plan.inputs.items():
        yield f"{role:<12} {found.store}:{found.table} ({_columns(found)})"
        shown = () if found.from_preset else _SHOWN_MEANINGS
        for column in (c for r, c in shown if r == role and found.columns.get(c)):
            meanings = macro_value("input_roles")[role]["values"][column]
            meanings = meanings | found.values.get(column, {})
            pairs = (f"{meaning}={','.join(values)}" for meaning, values in meanings.items())
            yield f"{'':<12}   values of {column}: {' '.join(pairs)}"
    for kind in (kind for kind in KINDS if kind in plan.registries):
        yield f"{kind:<12} {plan.registries[kind]} ({len(plan.seeds[kind])} declared)"
    for tree in plan.trees:
        yield f"{'source':<12} {tree}"


def _columns(found: Input) -> str:
    return ", ".join(
        column if name == column else f"{column}={name}"
        for column, name in found.columns.items()
        if name
    )


def _lanes(plan: Plan) -> str:
    lacks = _lacking(plan, "events")
    if "lanes" not in plan.registries:
        answer = "Partly: without --lanes, every lane seen is undeclared."
        answer = _cannot([*lacks, "--lanes"]) if lacks else answer
    elif lacks and plan.trees:
        answer = "Partly: the source shows which have a producer. Which are in use needs events."
    elif lacks:
        answer = _cannot(lacks)
    elif not plan.trees:
        answer = "Can answer. Add --source to tell a dead lane from an unused one."
    else:
        answer = "Can answer."
    return f"Which lanes are alive? {answer}"


def _receipts(plan: Plan) -> str:
    lacks = _lacking(plan, "events", "turn_id") + _lacking(plan, "receipts", "turn_id", "lanes")
    return f"Do the receipts match the log? {_cannot(lacks) if lacks else 'Can answer.'}"


def _joined(join: Join) -> str:
    if not join.total:
        return "There is no memory yet, so the join to the saves could not be tried."
    rest = {"Without a key": join.keyless, "With a key that names no save": join.orphans}
    return (
        f"Memories that reach a save: {join.reached:,} of {join.total:,} "
        f"({join.reached * 100 // join.total}%)."
    ) + "".join(f" {which}: {count:,}." for which, count in rest.items() if count)


def _saves(plan: Plan, join: Join | None) -> Iterator[str]:
    question = "What became of each save?"
    check = "Check that memories.save_id and saves.id hold the same kind of id."
    if lacks := _lacking(plan, "saves") + _lacking(plan, "memories", "save_id"):
        yield f"{question} {_cannot(lacks)}"
        return
    if join and join.total and not join.reached:
        yield f"{question} Cannot answer: no memory reaches a save. {check}"
        return

    read_time = plan.inputs["saves"].columns.get("processed_at")
    if join and join.orphans * 4 > join.reached:
        yield f"{question} Partly: many keys name no save. {check}"
    elif read_time or "extractions" in plan.inputs:
        yield f"{question} Can answer."
    else:
        yield f"{question} Partly: it can say kept, and otherwise cant_tell."
        yield "  To say that nothing was worth keeping, it needs a record of reads that succeeded."
        yield "  A time that is also set after a failure, as completed_at often is, is not one."
    if read_time:
        yield f"  saves.processed_at ({read_time}) must mean a read that succeeded."
        yield "  If a failure sets it too, failed saves would be called nothing: map it to null."


def _lacking(plan: Plan, role: str, *columns: str) -> list[str]:
    if role not in plan.inputs:
        return [role]
    return [f"{role}.{column}" for column in columns if not plan.inputs[role].columns.get(column)]


def _cannot(lacks: list[str]) -> str:
    return f"Cannot answer: it needs {' and '.join(lacks)}."
