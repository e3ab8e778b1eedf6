"""Follow a reference to the constant or enum member that it names, in any file of the trees."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from lanewatch.inputs.scan.reader import Facts, parse
from lanewatch.inputs.scan.sites import Site, SiteFinder
from lanewatch.inputs.scan.source import Source
from lanewatch.inputs.scan.syntax.definitions import Definition, definitions
from lanewatch.inputs.scan.syntax.names import words
from lanewatch.inputs.scan.written import Reference, Shape, Written

_WORD = re.compile(r"\w+")
_OWN = ("self", "Self", "this", "cls")
# Languages that can import from each other.
_FAMILIES = {"typescript": "javascript", "kotlin": "java"}


class Defined(NamedTuple):
    path: Path
    definition: Definition


def follow_references(files: Mapping[Path, Facts], finder: SiteFinder) -> None:
    """Add a producer to each file for the references in it that come to a lane."""
    families: dict[str, dict[Path, Facts]] = defaultdict(dict)
    for path, facts in files.items():
        if facts.language and facts.language.grammar:
            families[_FAMILIES.get(facts.language.name, facts.language.name)][path] = facts
    for family in families.values():
        known = _find_definitions(family)
        for path, facts in family.items():
            file_words = set(_WORD.findall(_text(path))) if facts.references else set()
            for reference, use in facts.references:
                found = _candidates(reference, use.line, path, file_words, known[reference.name])
                facts.sites += _sites(reference, use, found, finder)


def _text(path: Path) -> str:
    with suppress(OSError):
        source = Source.open(path)
        if source and not source.is_huge:
            return source.text()
    return ""


def _is_constant(reference: Reference) -> bool:
    """By the custom of its name: `HOOK`, `Lane.hook` or Go's `laneHook`, but not `event.lane`."""
    name = words(reference.name)
    is_capital = reference.name[0].isupper() or (reference.owner or "")[:1].isupper()
    return is_capital or reference.owner == "" or ("lane" in name and len(name) > 1)


def _find_definitions(files: Mapping[Path, Facts]) -> dict[str, list[Defined]]:
    """Only an explicit shape can name an undeclared lane, and so lead to a file with no site."""
    uses = [pair for facts in files.values() for pair in facts.references if _is_constant(pair[0])]
    shared = {reference.name for reference, _ in uses}
    explicit = {reference.name for reference, use in uses if use.shape is Shape.EXPLICIT}
    known: dict[str, list[Defined]] = defaultdict(list)
    for path, facts in files.items():
        own = {reference.name for reference, _ in facts.references}
        wanted = own | (shared if facts.sites else explicit)
        text = _text(path) if wanted else ""
        if facts.language and (names := wanted.intersection(_WORD.findall(text))):
            for definition in definitions(parse(text, facts.language), "|".join(sorted(names))):
                known[definition.name].append(Defined(path, definition))
    return known


def _candidates(
    reference: Reference, line: int, path: Path, file_words: set[str], known: list[Defined]
) -> list[Defined]:
    """The nearest definitions: in its function, its file, a file that it names, or its folder."""

    def is_meant(found: Defined) -> bool:
        owner = found.definition.owner
        if reference.owner is None:
            return not found.definition.is_key and (owner is None or owner in file_words)
        if reference.owner in ("", *_OWN):
            return owner is not None and (not reference.owner or found.path == path)
        modules = (found.path.stem, found.path.parent.name)
        return reference.owner in ((owner,) if owner else modules)

    meant = list(filter(is_meant, known))
    shared = [found for found in meant if not found.definition.local_to]
    others = shared if _is_constant(reference) else []
    nearest_first = (
        [f for f in meant if f.path == path and line in (f.definition.local_to or ())],
        [found for found in shared if found.path == path],
        [found for found in others if found.path.stem in file_words],
        [found for found in others if found.path.parent == path.parent],
        [f for f in others if reference.owner is not None or f.path.parent.name in file_words],
    )
    return next(filter(None, nearest_first), [])


def _sites(
    reference: Reference, use: Written, found: list[Defined], finder: SiteFinder
) -> Iterator[Site]:
    meanings = {definition.texts for _, definition in found}
    if len(meanings) > 1 and len({path for path, _ in found}) > 1:
        return  # Files disagree, and which of them is imported is not known.
    if use.shape is Shape.EXPLICIT and not _is_constant(reference):
        use = use._replace(shape=Shape.LIKELY)  # A parameter may hide a variable of that name.
    texts = frozenset().union(*meanings)
    for text in texts:
        yield from finder.produced(text, use)
    is_member = any(definition.owner and not definition.is_key for _, definition in found)
    if is_member and not texts and _is_constant(reference):
        yield from finder.produced_by_member(reference.name, use)
    if not texts and not _is_constant(reference):
        yield from finder.computed(use)
