"""Copy the marts out of a warehouse."""

from lanewatch.fetch.marts import fetch

__all__ = ["fetch"]
