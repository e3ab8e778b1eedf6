"""Read source trees by syntax, and hand SQL the facts: lane literals, launchers and coverage."""

from lanewatch.inputs.scan.run import Rows, scan, scan_project

__all__ = ["Rows", "scan", "scan_project"]
