"""The parts of the benchmark. Each has `inputs(bench)`, and `measure(bench)` for its figures."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol

from benchmark.checkout import Checkout
from benchmark.data import Data
from benchmark.report import Target


class Peak(NamedTuple):
    """The memory of one of our runs."""

    size: int
    where: str


Figures = Iterator[Target | Peak | str]
"""A text is a table of details."""


@dataclass(frozen=True)
class Bench:
    data: Path
    folder: Path
    ours: Checkout
    other: Checkout | None
    events: tuple[int, int]
    megabytes: int
    turns: int
    rounds: int
    apart: bool

    @property
    def checkouts(self) -> list[Checkout]:
        return [self.ours, self.other] if self.other else [self.ours]

    def in_turn(self, number: int) -> list[Checkout]:
        """Neither always goes first."""
        return self.checkouts[:: -1 if number % 2 else 1]


class Part(Protocol):
    def inputs(self, bench: Bench) -> list[Data]: ...

    def measure(self, bench: Bench) -> Figures: ...
