import pytest

from support.memory_stores import truth
from support.projects import init
from support.replay import ProjectReplay


@pytest.fixture
def audit(tmp_path):
    """The marts of `init` with no option but the stores, at the sample's clock by default."""

    def audit(name, stores, as_of=None):
        project = init(tmp_path / "audit", *(f"--store={store}" for store in stores))
        assert project.vars["lanewatch_preset"] == name
        return ProjectReplay(project.root, {"as_of": as_of or truth(name)["as_of"]})

    return audit
