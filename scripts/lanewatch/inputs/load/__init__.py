"""Copy the ids, names, times, sizes and states that the models need into the raw schema."""

from lanewatch.inputs.load.loader import load_stores, open_workspace

__all__ = ["load_stores", "open_workspace"]
