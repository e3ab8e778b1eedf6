"""Dockerfiles, compose files, systemd units and launchd plists: what they run, and with what."""

import json
import plistlib
import re
import shlex
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from xml.parsers.expat import ExpatError

import yaml

from lanewatch.inputs.scan.source import Source
from lanewatch.inputs.scan.syntax.shell import expand


@dataclass
class Manifest:
    commands: list[tuple[int, str]] = field(default_factory=list)
    environment: dict[str, list[str]] = field(default_factory=dict)
    defaults: dict[str, list[str]] = field(default_factory=dict)

    def values_of(self, variable: str) -> set[str]:
        return {text for value in self.environment.get(variable, ()) for text in expand(value, {})}


def is_manifest(path: Path) -> bool:
    return _reader(path) is not None


def read_manifest(path: Path) -> Manifest | None:
    """None if the file is not what its name says, or is too broken to tell."""
    reader = _reader(path)
    try:
        return reader(path) if reader else None
    except (ValueError, LookupError, AttributeError, ExpatError, yaml.YAMLError, RecursionError):
        return None


def _reader(path: Path) -> Callable[[Path], Manifest | None] | None:
    name = path.name.lower()
    if re.fullmatch(r"(.*\.)?(docker|container)file(\.(?!md$|txt$|dockerignore$)[\w-]+)?", name):
        return _dockerfile
    if re.fullmatch(r"(.*[.-])?compose([.-].*)?\.ya?ml", name):
        return _compose
    return {".service": _systemd, ".plist": _launchd}.get(path.suffix)


def _text(path: Path) -> str:
    source = Source.open(path)
    return source.text() if source and not source.is_huge else ""


def _logical_lines(text: str) -> Iterator[tuple[int, str]]:
    """Lines joined at a trailing backslash, without comments and here-documents."""
    start, joined, terminator = 0, "", None
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if terminator:
            terminator = None if line == terminator else terminator
        elif line and not line.startswith(("#", ";")):
            start = start if joined else number
            joined += line.removesuffix("\\") + " "
            if not line.endswith("\\"):
                yield start, joined.strip()
                here = re.search(r"""(?<!<)<<-?["']?([A-Za-z_]\w*)""", joined)
                joined, terminator = "", here[1] if here else None


def _pairs(words: list[str]) -> list[tuple[str, str]]:
    return [(name, value) for name, _, value in (word.partition("=") for word in words)]


def _split(text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError:
        return text.split()


def _script(command: Any) -> str:
    return shlex.join(map(str, command)) if isinstance(command, list) else str(command)


def _line_of(word: str, text: str) -> int:
    return text.count("\n", 0, max(text.find(word), 0)) + 1


def _dockerfile(path: Path) -> Manifest:
    """The last stage is the image. It inherits only from the stage that it is built on."""
    manifest, outside = Manifest(), None
    stages: dict[str, Manifest] = {}
    for line, content in _logical_lines(_text(path)):
        keyword, rest = [*content.split(None, 1), ""][:2]
        keyword, words = keyword.upper(), _split(rest)
        if keyword == "FROM":
            outside = manifest.defaults if outside is None else outside
            base, *alias = [word for word in words if not word.startswith("--")]
            base = min(expand(base, outside), default=base).lower()
            manifest = deepcopy(stages.get(base, Manifest()))
            stages[alias[-1].lower() if alias else ""] = manifest
        elif keyword == "ARG":
            for name, value in _pairs(words):
                manifest.defaults[name] = [value] if value else (outside or {}).get(name, [])
        elif keyword == "ENV" and words:
            pairs = _pairs(words) if "=" in words[0] else [(words[0], " ".join(words[1:]))]
            values = {name: sorted(expand(value, manifest.defaults)) for name, value in pairs}
            manifest.defaults |= values
            manifest.environment |= values
        elif keyword in ("CMD", "ENTRYPOINT", "RUN"):
            try:
                manifest.commands.append((line, _script(json.loads(rest))))
            except ValueError:
                manifest.commands.append((line, rest))
    return manifest


def _compose(path: Path) -> Manifest | None:
    text = _text(path)
    # Compose has tags of its own, which mean nothing here.
    document = yaml.safe_load(re.sub(r"(?<=\s)!(reset|override)\b", "", text))
    services = document.get("services") if isinstance(document, dict) else None
    if not isinstance(services, dict):
        return None
    manifest = Manifest()
    for service in services.values():
        if not isinstance(service, dict):
            continue
        match service.get("environment"):
            case dict(given):
                pairs = [(name, str(value)) for name, value in given.items() if _is_scalar(value)]
            case list(given):
                pairs = _pairs([word for word in given if isinstance(word, str)])
            case _:
                pairs = []
        for name, value in dict(pairs).items():
            manifest.environment.setdefault(name, []).append(value)
        for key in ("entrypoint", "command"):
            command = service.get(key)
            if _is_scalar(command) or (isinstance(command, list) and all(map(_is_scalar, command))):
                manifest.commands.append((_line_of(f"{key}:", text), _script(command)))
    return manifest


def _is_scalar(value: Any) -> bool:
    return isinstance(value, str | int | float)


def _systemd(path: Path) -> Manifest:
    manifest = Manifest()
    for line, content in _logical_lines(_text(path)):
        key, _, value = map(str.strip, content.partition("="))
        if key == "Environment":
            # The last value of a variable wins, and an empty line clears them all.
            given = {name: [text] for name, text in _pairs(_split(value))}
            manifest.environment = manifest.environment | given if given else {}
        elif key.startswith("ExecStart"):
            manifest.commands.append((line, value.lstrip("-@+!:")))
    return manifest


def _launchd(path: Path) -> Manifest | None:
    job = plistlib.loads(path.read_bytes().lstrip())
    if not isinstance(job, dict) or not {"Label", "Program", "ProgramArguments"} & set(job):
        return None
    manifest = Manifest()
    if isinstance(given := job.get("EnvironmentVariables"), dict):
        manifest.environment = {name: [str(value)] for name, value in given.items()}
    if command := job.get("ProgramArguments"):
        manifest.commands.append((_line_of("ProgramArguments", _text(path)), _script(command)))
    return manifest
