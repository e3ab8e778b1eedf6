"""A synthetic store in which every verdict, boundary and kind of bad value is planted.

Each install is a world of its own. Lanes, stacks and the source tree are shared by all of them.
"""

from pathlib import Path

from support.planted import incidents, keys, lanes, links, saves, stacks, turns, usage, values
from support.planted.disk import write_project
from support.planted.world import NOW, World


def planted_world(*, garbled=True):
    """`garbled=False` leaves out invalid UTF-8 and NUL bytes, which most engines cannot hold."""
    world = World.with_basics()
    for part in (lanes, turns, stacks, saves, links, keys, usage, values, incidents):
        part.plant(world)
    if garbled:
        values.plant_garbled(world)
    return world


def plant(root: Path, *, garbled=True):
    """Write `root/store.db`, registries, a source tree and a project. Gives it and its clock."""
    return write_project(planted_world(garbled=garbled), root), NOW
