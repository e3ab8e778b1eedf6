"""What the words in a name say about a call."""

import re

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_WRITES = word_set("""
    add append create emit inject insert log mark note publish push put record register report save
    send set store track update upsert with write
""")
_QUERIES = word_set("count exclude filter find where")
_READS = _QUERIES | word_set("""
    allowed assert budget by can cap check clear color colour config contains delete describe
    disable disabled drop enabled equals exists expect fetch for get has hide includes index info is
    label limit list load look lookup match matches priority query read remove search select should
    show skip spec stats status trust validate verify
""")


def words(name: str) -> list[str]:
    """`noteUserBodyLane` and `note_user_body_lane` have the same words; `plane` has no `lane`."""
    return [word.lower() for word in _WORD.findall(name)]


def fold(name: str) -> str:
    """What `searchDocs`, `SEARCH_DOCS` and `search-docs` have in common."""
    return name.lower().replace("_", "").replace("-", "")


def is_look_up(name: str) -> bool:
    """The first verb decides: `getLaneLog` and `laneBudget` read, `recordLaneBudget` writes."""
    if name.endswith("?") or words(name)[-1:] == ["of"]:
        return True
    verbs = (word for word in words(name) if word in _WRITES or word in _READS)
    return next(verbs, None) in _READS


def is_query(name: str) -> bool:
    """Whether keys given to it choose rows, as in `filter(lane="x")`."""
    found = words(name)
    return bool(found) and found[0] in _QUERIES and _WRITES.isdisjoint(found)
