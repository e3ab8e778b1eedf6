import pytest

from support.browser import chromium
from support.published import edited


@pytest.fixture
def publish(demo, tmp_path):
    """Makes a project with the demo's marts, after the SQL given."""
    return lambda *edits: edited(demo.project, tmp_path / "audit é", *edits)


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running
