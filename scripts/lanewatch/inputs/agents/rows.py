"""A turn of a coding agent as rows of the roles of traces."""

import json
from collections.abc import Iterator
from typing import Any

from msgspec.structs import asdict

from lanewatch.inputs.agents.session import SUB_AGENT, Call, Session, Turn

Row = dict[str, Any]

SLICE = "project"

_ASPECTS = {
    "skill": "skill_offers",
    "mcp": "server_offers",
    "agent": "agent_offers",
    "rules": "rules",
}
_NEVER_SHOWN = {"hook": "quiet_hooks", "tool": "tool_offers", None: "prompts"}
"""A hook that prints nothing leaves no record, and only some of the built-in tools are listed."""


def rows_of(session: Session, turn: Turn) -> dict[str, list[Row]]:
    ids = {"turn_id": turn.turn_id, "trace_id": turn.turn_id}
    stack = ":".join(filter(None, [session.AGENT, session.mode]))
    origin = ids | {"stack": stack, "version": session.version}
    replies = list(turn.replies.values())
    answered = max((n for n, reply in enumerate(replies, 1) if not reply.is_failed), default=0)
    whole = origin | {
        "conversation_id": session.conversation_id,
        "model": replies[0].model if replies else None,
        "slices": session.project and json.dumps({SLICE: session.project}, ensure_ascii=False),
        "started_at": turn.started_at,
        "ended_at": max(turn.started_at, replies[-1].called_at if replies else turn.started_at),
        "has_model_call": bool(replies),
        "shows_asks": True,
    }
    seen = origin | {"seen_at": turn.started_at, "recorder": session.AGENT}
    return {
        "trace_turns": [whole],
        "trace_model_calls": [
            dict(asdict(reply), **ids, model_call_id=reply_id, shows_input=False)
            for reply_id, reply in turn.replies.items()
        ],
        "trace_calls": [
            dict(_call(call, answered), **ids, call_id=call_id)
            for call_id, call in turn.calls.items()
        ],
        "trace_offers": list(_offers(session, turn)),
        "trace_aspects": [seen | aspect for aspect in _aspects(session, turn) if aspect["spans"]],
    }


def _call(call: Call, answered: int) -> Row:
    """What stands in the conversation is in the prompt of the next reply."""
    row = asdict(call)
    row["is_on_demand"] = not call.lane.startswith(("hook:", "rules:"))
    if call.is_failed:
        row["chars"] = None
    elif call.chars == 0:
        row["items_fetched"] = 0
    elif call.given_after is None:
        row["is_result_hidden"] = True
    else:
        row["items_fetched"] = 1
        if call.is_cut_short is None and call.given_after < answered:
            row["is_cut_short"], row["delivered_chars"] = False, call.chars
        elif call.is_cut_short is None:
            row["has_no_later_input"] = True
    return row


def _offers(session: Session, turn: Turn) -> Iterator[Row]:
    offered, turn_id = turn.offers | session.offers, turn.turn_id
    is_shared = session.mode != SUB_AGENT
    for lane, size in offered.items():
        yield {
            "turn_id": turn_id,
            "lane": lane,
            "is_offered": True,
            "definition_chars": size,
            "is_for_all_stacks": is_shared and lane.startswith("mcp:"),
        }
    for lane in sorted((session.unavailable | turn.asked_in_vain) - offered.keys()):
        yield {
            "turn_id": turn_id,
            "lane": lane,
            "is_offered": False,
            "is_unavailable": lane in session.unavailable,
            "is_asked_in_vain": lane in turn.asked_in_vain,
        }


def _aspects(session: Session, turn: Turn) -> Iterator[Row]:
    """What the turn's records show, and the kinds of lane whose absence they cannot show."""

    def aspect(name: str, count: int, kind: str | None = None, gap: str = "not_recorded") -> Row:
        if count:
            return {"aspect": name, "spans": count}
        return {"aspect": name, "spans": 1, "gap": gap, "lane_kind": kind}

    yield {"aspect": "records", "spans": session.known_records}
    yield {"aspect": "records", "spans": session.unknown_records, "gap": "unknown_convention"}
    if turn.replies or session.may_lack_replies:
        yield aspect("model_calls", len(turn.replies), gap="unknown_convention")
    if turn.replies:
        yield aspect("tokens", sum(bool(reply.input_tokens) for reply in turn.replies.values()))
    yield aspect("hooks", sum(call.runs_each is not None for call in turn.calls.values()))
    yield from (aspect(name, 0, kind) for kind, name in _NEVER_SHOWN.items())
    for kind, name in _ASPECTS.items():  # A sub-agent is given only what its task needs.
        yield aspect(name, int(kind in session.shown and session.mode != SUB_AGENT), kind)
