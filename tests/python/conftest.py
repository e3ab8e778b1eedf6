import gc

import pytest

from support.builds import Build, built_once, copy_checkout

SHARED_BUILDS = ("test_demo.py", "test_planted.py")
SLOW = ("builds", "commands", "verdicts")

gc.set_threshold(50_000, 20, 100)  # dbt runs in this process, and makes millions of objects.


def pytest_collection_modifyitems(items):
    """Each worker first makes a shared build, so that neither waits for one later.

    The slow folders come next, so that the workers end together.
    """
    items.sort(
        key=lambda item: (item.path.name not in SHARED_BUILDS, item.path.parent.name not in SLOW)
    )


@pytest.fixture(scope="session")
def demo(tmp_path_factory) -> Build:
    """The demo, built once for all workers. Copy its project before changing anything."""
    return built_once(tmp_path_factory, "demo", copy_checkout, own_process=True)
