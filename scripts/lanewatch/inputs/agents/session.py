"""A log file as far as it has been read. It holds no text, and is kept for the next build."""

from datetime import datetime
from typing import Annotated, Any, ClassVar

from msgspec import Meta, Struct

from lanewatch.inputs.agents.names import UNNAMED, id_of, name_of
from lanewatch.inputs.agents.settings import Settings

SUB_AGENT = "sub-agent"
_FEW_NOTES = 10

Time = Annotated[datetime, Meta(tz=True)]


class Call(Struct):
    """A call of a tool, a run of a hook or a load of rules, with columns of `trace_calls`."""

    lane: str
    called_at: datetime
    chars: int | None = None
    delivered_chars: int | None = None
    is_cut_short: bool | None = None
    is_cut_by_design: bool = False
    is_failed: bool = False
    is_declined: bool = False
    is_caller_error: bool = False
    is_nested: bool = False
    runs_each: str | None = None
    given_after: int | None = None
    """How many replies the turn had when the result was put in the prompt."""


class Reply(Struct):
    """A call of the model, with columns of `trace_model_calls`."""

    called_at: datetime
    model: str | None
    is_failed: bool = False
    reply_chars: int = 0
    input_tokens: int | None = None
    cached_tokens: int | None = None
    output_tokens: int | None = None


class Turn(Struct):
    """From a prompt to the next. What comes before the first prompt belongs to the first turn."""

    turn_id: str
    started_at: datetime
    has_prompt: bool = False
    is_copy: bool = False
    calls: dict[str, Call] = {}
    replies: dict[str, Reply] = {}
    offers: dict[str, int | None] = {}
    """What was on offer at any of its replies."""
    asked_in_vain: set[str] = set()


class Session(Struct):
    """Each agent's reader adds its records' meaning, in `take`."""

    AGENT: ClassVar[str]
    RECORD: ClassVar[type[Any]]
    """The keys that are read. No other is decoded."""

    conversation_id: str | None = None
    mode: str | None = None
    version: str | None = None
    project: str | None = None
    model: str | None = None
    offers: dict[str, int | None] = {}
    """Each lane that is on offer, with the size of its listing."""
    unavailable: set[str] = set()
    shown: set[str] = set()
    """The kinds of lane of which the log has said all that there is."""
    known_records: int = 0
    unknown_records: int = 0
    """Both are counted since the turn began."""
    may_lack_replies: bool = False
    """One of the unknown records may have been a reply."""
    turn: Turn | None = None

    def starts_turn(self, record: Any) -> bool:
        raise NotImplementedError

    def take(self, record: Any, settings: Settings) -> bool:
        """Says whether the record is of a known kind."""
        raise NotImplementedError

    def may_be_reply(self, record: Any) -> bool:
        return True

    @property
    def is_strange(self) -> bool:
        """Nothing in the file is known. A session may hold a few notes and nothing else."""
        notes = _FEW_NOTES if self.conversation_id else 0
        return self.unknown_records > notes and not (self.known_records or self.turn)

    def end_turn(self) -> None:
        self.turn, self.known_records, self.unknown_records = None, 0, 0
        self.may_lack_replies = False

    def checked(self, lane: str) -> str:
        """Anything can be asked for, so a phrase or a path is a name only if it was offered."""
        if (" " in lane or "/" in lane) and lane not in self.offers and not lane.endswith(")"):
            return f"{lane.partition(':')[0]}:{UNNAMED}"
        return lane

    def call(self, turn: Turn, call_id: str, lane: str, at: datetime) -> Call:
        return turn.calls.setdefault(id_of(call_id), Call(lane, at))

    def reply(self, turn: Turn, reply_id: str, at: datetime, model: str | None) -> Reply:
        if (reply := turn.replies.get(reply_id := id_of(reply_id))) is None:
            self.model = name_of(model) or self.model
            reply = turn.replies[reply_id] = Reply(at, self.model)
            if not turn.offers:
                turn.offers = dict(self.offers)
        return reply

    def withdraw(self, kind: str) -> None:
        """A whole new list of this kind of lane follows."""
        self.offers = {
            lane: size for lane, size in self.offers.items() if not lane.startswith(kind)
        }


def tokens(value: Any) -> int | None:
    """A gateway may report anything here, and that must not cost the reply."""
    return int(value) if isinstance(value, int | float) and 0 <= value < 2**40 else None


def give(turn: Turn, call: Call, chars: int | None) -> None:
    """The log shows the result as a part of the conversation."""
    call.chars, call.given_after = chars, len(turn.replies)
