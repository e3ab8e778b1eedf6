"""Copy the marts out of a warehouse."""

from lanewatch.marts.fetch.marts import fetch

__all__ = ["fetch"]
