"""The stacks as the seeds declare them. It needs no build."""

from collections.abc import Iterator
from dataclasses import dataclass

from rich.console import RenderableType
from rich.text import Text

from lanewatch.errors import LanewatchError
from lanewatch.files.flags import parse_flag
from lanewatch.files.seeds import SeedRow
from lanewatch.present.ports import Port, listening, port_of
from lanewatch.present.terminal import grid, render, text
from lanewatch.present.words import plain
from lanewatch.project.config import Project

_SEEDS = (
    "stacks",
    "processes",
    "stack_processes",
    "stack_lanes",
    "stack_entrypoints",
    "required_lanes",
)


def describe_stacks(project: Project, probe: bool) -> str:
    seeds = {name: project.seed_rows(name) for name in _SEEDS}
    processes = {name: row for row in seeds["processes"] if (name := row["process"])}
    if not seeds["stacks"] and not processes:
        return (
            "No stack is declared. Name a stack registry in lanewatch_registries, "
            "and run `lanewatch sync`."
        )
    open_ports = listening(_ports(project, processes)) if probe else None
    return render(_Stacks(seeds, processes, open_ports).parts()).lstrip("\n")


def _ports(project: Project, processes: dict[str, SeedRow]) -> set[int]:
    numbers = set()
    for name, process in processes.items():
        if port := port_of(process):
            if port.number is None:
                source = f"${port.variable}" if port.variable else project.seed_file("processes")
                fault = f"{source} gives {name} a port that is no number from 1 to 65535."
                raise LanewatchError(f"{plain(fault)} Correct it where it is set, and retry.")
            numbers.add(port.number)
    return numbers


@dataclass(frozen=True)
class _Stacks:
    seeds: dict[str, list[SeedRow]]
    processes: dict[str, SeedRow]
    open_ports: set[int] | None

    def parts(self) -> Iterator[RenderableType]:
        stacks = {name: row for row in self.seeds["stacks"] if (name := row["stack"])}
        for name, stack in stacks.items():
            world = f" (runs in {stack['exec_world']})" if stack["exec_world"] else ""
            yield ""
            yield Text.assemble(text(name, "bold"), text(world, "dim"))
            yield grid((text(title, "dim"), words) for title, words in self._facts(stack))
            if members := self._of(stack, "stack_processes"):
                yield grid(map(self._process, members), indent=4)
        used = {row["process"] for row in self.seeds["stack_processes"] if row["stack"] in stacks}
        if loose := [row for name, row in self.processes.items() if name not in used]:
            yield ""
            yield text("Processes in no stack", "bold")
            yield grid(map(self._process, loose), indent=4)

    def _of(self, stack: SeedRow, seed: str) -> list[SeedRow]:
        return [row for row in self.seeds[seed] if row["stack"] == stack["stack"]]

    def _facts(self, stack: SeedRow) -> Iterator[tuple[str, str]]:
        yield "entrypoints", _names(self._of(stack, "stack_entrypoints"), "entrypoint")
        for side in ("lanes_on", "lanes_off"):
            lanes = self._of(stack, "stack_lanes")
            lanes = [row for row in lanes if (row["listed_in"] or "").lower() == side]
            if lanes or parse_flag(stack[f"has_{side}"]):
                yield side.replace("_", " "), _names(lanes, "lane")
        if required := self._of(stack, "required_lanes"):
            yield "requires", _names(required, "lane")
        yield "processes", "" if self._of(stack, "stack_processes") else "none"

    def _process(self, member: SeedRow) -> tuple[str, str, Text]:
        name = member["process"] or ""
        declared = self.processes.get(name)
        port = port_of(declared) if declared else None
        is_optional = any(parse_flag(row["is_optional"]) for row in (member, declared) if row)
        title = f"{name} (optional)" if is_optional else name
        if not declared:
            return title, "", text("not in the process registry", "yellow")
        return title, _port_words(port), self._state(port, is_optional)

    def _state(self, port: Port | None, is_optional: bool) -> Text:
        if self.open_ports is None:
            return text("")
        if port is None:
            return text("no_port", "dim")
        if port.number in self.open_ports:
            return text("listening", "green")
        if is_optional:
            return text("not_listening (no fault)", "dim")
        return text("not_listening", "red")


def _port_words(port: Port | None) -> str:
    if port is None:
        return ""
    words = f"port {port.number}" if port.number else "unreadable port"
    return f"{words} from ${port.variable}" if port.variable else words


def _names(rows: list[SeedRow], column: str) -> str:
    return ", ".join(name for row in rows if (name := row[column])) or "none"
