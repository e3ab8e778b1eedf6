"""Keep Python's garbage collector from taking a sixth of a build."""

import atexit
import gc


def collect_less_often() -> None:
    """dbt keeps a million objects to its end, and each full collection would visit them all.

    Its garbage is the context of each node, which dies young and so is still collected.
    """
    gc.set_threshold(10_000, 50, 100)
    atexit.register(gc.freeze)  # Or Python would collect it all, just before it exits.
