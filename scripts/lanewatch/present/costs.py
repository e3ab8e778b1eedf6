"""What each lane adds to a stack's prompts, from lane_costs."""

from collections.abc import Iterator

from lanewatch.present.marts import Marts, Row
from lanewatch.present.words import counted, percent

_UNITS = {"chars": "characters", "tokens": "tokens"}


def by_stack_and_lane(marts: Marts, lane: str | None = None) -> list[Row]:
    """The stacks that read most come first, and in each the lanes that fill most."""
    return marts.rows(
        """
        select
            * replace (prompt_share::double as prompt_share),
            round(chars / prompts)::bigint as chars_each,
            round(tokens / prompts)::bigint as tokens_each
        from lane_costs where $lane is null or lane = $lane
        order by sum(chars) over (partition by stack) desc, stack, chars desc, lane
        """,
        lane=lane,
    )


def sentence(cost: Row) -> str:
    return "; ".join(filter(None, [*_size(cost), *remarks(cost), headroom(cost)]))


def remarks(cost: Row) -> Iterator[str]:
    if cost["calls"] == 0:
        yield "never called"
    elif cost["definition_chars"]:
        yield f"{percent(cost['definition_chars'] / cost['chars'])} of it is the definition"
    elif cost["chars"] == 0 and cost["calls"] is None and cost["headroom"] != cost["budget"]:
        yield "inside another lane's text"
    if cost["is_size_estimate"]:
        yield "worked out from tokens"
    if cost["unsized_uses"] and cost["chars"] is not None:
        yield f"without {counted(cost['unsized_uses'], 'use')} of unknown size"


def headroom(cost: Row) -> str | None:
    if (left := cost["headroom"]) is None:
        return None
    budget = f"its budget of {cost['budget']:,} {_UNITS.get(cost['unit'], cost['unit'])}"
    return f"its largest turn was {abs(left):,} {'over' if left < 0 else 'under'} {budget}"


def _size(cost: Row) -> Iterator[str]:
    if cost["prompt_share"] is None:
        yield "unknown" if cost["chars"] is None else "nothing"
        return
    whole = "the prompts" if cost["is_whole_prompt"] else "what is known of the prompts"
    yield f"{percent(cost['prompt_share'])} of {whole}"
    if cost["chars_each"] is not None:
        size = f"{counted(cost['chars_each'], 'character')} a prompt"
        if cost["tokens_each"] is not None:
            about = "about " if cost["is_estimate"] else ""
            size += f", or {about}{counted(cost['tokens_each'], 'token')}"
        yield size
