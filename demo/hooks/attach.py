"""Turn an attached document into a part of the prompt."""

from pathlib import Path

BUDGET = 8000


def attach(document: Path) -> dict[str, str]:
    return {"lane": "doc_attach", "text": document.read_text(encoding="utf-8")[:BUDGET]}
