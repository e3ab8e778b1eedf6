"""The demo's saves, what was read of them, and its memories."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import cycle
from random import Random

from lanewatch.demo.clock import AS_OF, DAY, HOUR, KEY_BORN, MINUTE, SECOND, arrivals, text
from lanewatch.demo.schema import PRIVATE, Row, Tables
from lanewatch.demo.traffic import CHATGPT, CLAUDE, EDITOR, MANUAL, ROLEPLAY, SITES, Site

CHUNKS_BEFORE_KEY = 8263
CHUNKS_WITH_KEY = 2008
CHUNKS_PER_SAVE = 6
ROLEPLAY_CHATS = 5

# Both eras make memories at the same rate.
SAVES_BORN = KEY_BORN - (AS_OF - KEY_BORN) * (CHUNKS_BEFORE_KEY / CHUNKS_WITH_KEY)

# The newest saves: their site, their age and their place in the queue. None is not scanned yet.
BACKLOG = (
    (CLAUDE, 95 * MINUTE, "skipped"),
    (CHATGPT, 14 * MINUTE, "extracting"),
    (EDITOR, 11 * MINUTE, "pending"),
    (CLAUDE, 8 * MINUTE, "pending"),
    (CHATGPT, 3 * MINUTE, None),
    (EDITOR, 1 * MINUTE, None),
)
NOT_SAVES = (
    Site("web", "web", "web"),
    Site("telegram", "telegram", "channel:telegram"),
    Site("import:chatgpt", "import:chatgpt", "import:chatgpt"),
    Site("doc", "web", "doc:handbook"),
)


@dataclass
class Chat:
    site: Site
    at: datetime
    facts: int = 0
    state: str | None = "done"
    is_deleted: bool = False

    @property
    def id(self) -> str:
        return f"{self.site.prefix}:{(self.at - SAVES_BORN) // SECOND:08x}"

    @property
    def read_at(self) -> datetime:
        """When its memories were written, which is on its own side of the cut."""
        later = self.at + 4 * MINUTE
        return min(later, KEY_BORN - SECOND) if self.at < KEY_BORN else later


def capture_tables(rng: Random) -> Tables:
    chats = sorted(_chats(rng), key=lambda chat: chat.at)
    messages: list[Row] = []
    queue: list[Row] = []
    for chat in chats:
        first_id = len(messages) + 1
        messages += _messages(rng, chat)
        if chat.state:
            queue.append(_queue_row(chat, first_id, len(messages)))
    watermark = {"key": "gateway_memory_last_id", "value": str(queue[-1]["span_end"])}

    chunks = [_chunk(rng, chat, number) for chat in chats for number in range(chat.facts)]
    next(chunk for chunk in chunks if chunk["source_ref"])["created_at"] = text(KEY_BORN)

    return {
        ("gateway", "gateway_conversations"): [_conversation(chat) for chat in chats],
        ("gateway", "gateway_messages"): messages,
        ("core", "extraction_queue"): queue,
        ("core", "metadata"): [watermark, {"key": "origin", "value": "synthetic"}],
        ("memory", "memory_chunks"): chunks,
    }


def _chats(rng: Random) -> Iterator[Chat]:
    older = _fruitful(rng, SAVES_BORN, KEY_BORN - SECOND, CHUNKS_BEFORE_KEY)
    for chat in older[50::200]:
        chat.is_deleted = True
    newer = _fruitful(rng, KEY_BORN, AS_OF - 20 * MINUTE, CHUNKS_WITH_KEY)
    newer[0].at = KEY_BORN
    yield from older + newer
    for number in range(ROLEPLAY_CHATS):
        yield Chat(ROLEPLAY, AS_OF - 15 * HOUR - 2 * number * DAY)
    for site, age, state in BACKLOG:
        yield Chat(site, AS_OF - age, state=state)
    for at, site in zip(arrivals(rng, SAVES_BORN, AS_OF - HOUR, 160), cycle(NOT_SAVES)):
        yield Chat(site, at, facts=rng.randint(1, 5))


def _fruitful(rng: Random, start: datetime, end: datetime, chunks: int) -> list[Chat]:
    """Saves that share exactly `chunks` memories, with at least one each."""
    count = chunks // CHUNKS_PER_SAVE
    extra = Counter(rng.choices(range(count), k=chunks - count))
    return [
        Chat(SITES[number % len(SITES)], at, facts=1 + extra[number])
        for number, at in enumerate(arrivals(rng, start, end, count))
    ]


def _conversation(chat: Chat) -> Row:
    return {
        "id": chat.id,
        "title": f"{PRIVATE} title",
        "source": chat.site.source,
        "sender_name": f"{PRIVATE} sender",
        "created_at": text(chat.at),
        "updated_at": text(min(chat.at + DAY, AS_OF)),
        "deleted_at": text(chat.at + DAY) if chat.is_deleted else None,
        "source_url": f"https://chat.example/{PRIVATE}",
    }


def _messages(rng: Random, chat: Chat) -> list[Row]:
    prompt, reply = ("user", f"{PRIVATE} prompt"), ("assistant", f"{PRIVATE} reply")
    if chat.state == "skipped":
        said = [prompt]
    elif chat.site == MANUAL:
        said = [prompt, ("assistant", f"(saved to Vodou memory from {PRIVATE})")]
    else:
        said = [prompt, reply] * rng.randint(1, 4)
        if chat.site == EDITOR:
            said.insert(1, ("tool", f"{PRIVATE} output"))
    # A site can report when a message was first written, long before it was saved.
    at = text(chat.at - 400 * DAY if rng.random() < 0.05 else chat.at)
    shared = {"conversation_id": chat.id, "sender_label": f"{PRIVATE} sender", "created_at": at}
    return [{**shared, "role": role, "content": content} for role, content in said]


def _queue_row(chat: Chat, first_id: int, last_id: int) -> Row:
    return {
        "source": chat.site.scope if chat.site.scope.startswith("capture:") else "gateway",
        "conversation_id": chat.id,
        "span_start": first_id,
        "span_end": last_id,
        "state": chat.state,
        "last_error": f"{PRIVATE} awaiting a reply" if chat.state == "skipped" else None,
        "facts_written": chat.facts,
        "created_at": text(chat.at),
        "updated_at": text(chat.read_at),
    }


def _chunk(rng: Random, chat: Chat, number: int) -> Row:
    has_key = chat.at >= KEY_BORN and chat.site.scope.startswith("capture:")
    is_spare = number > 0  # A save's first memory is never retired.
    at = text(chat.read_at)
    return {
        "id": f"{rng.getrandbits(96):024x}",
        "path": f"memory/{at[:10]}.md",
        "text": f"{PRIVATE} fact",
        "legacy_text": f"{PRIVATE} earlier wording",
        "hash": f"{rng.getrandbits(64):016x}",
        "model": "synthetic",
        "archived": int(is_spare and rng.random() < 0.03),
        "scope": chat.site.scope,
        "created_at": at,
        "pinned": 0,
        "source_ref": chat.id if has_key else "" if rng.random() < 0.05 else None,
        "source_url": f"https://chat.example/{PRIVATE}",
        "invalid_at": at if is_spare and rng.random() < 0.02 else None,
    }
