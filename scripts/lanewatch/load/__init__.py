"""Copy the ids, names, times, sizes and states that the models need into the raw schema."""

from lanewatch.load.loader import load_stores

__all__ = ["load_stores"]
