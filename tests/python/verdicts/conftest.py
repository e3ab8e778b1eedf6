import pickle

import pytest
from filelock import FileLock

from support.builds import build
from support.planted import planted_world
from support.planted.disk import write_project
from support.planted.shapes import shapes_world


def _built_once(tmp_path_factory, make_world):
    """A real build that all workers share."""
    root = tmp_path_factory.getbasetemp()
    folder = (root.parent if root.name.startswith("popen-") else root) / make_world.__name__
    with FileLock(folder.with_suffix(".lock")):
        record = folder.with_suffix(".pickle")
        if not record.exists():
            record.write_bytes(pickle.dumps(build(write_project(make_world(), folder))))
        return pickle.loads(record.read_bytes())


@pytest.fixture(scope="session")
def planted(tmp_path_factory):
    return _built_once(tmp_path_factory, planted_world)


@pytest.fixture(scope="session")
def shapes(tmp_path_factory):
    return _built_once(tmp_path_factory, shapes_world)
