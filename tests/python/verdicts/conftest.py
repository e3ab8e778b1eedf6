from functools import partial

import pytest

from support.builds import built_once
from support.planted import planted_world
from support.planted.disk import write_project
from support.planted.shapes import shapes_world


@pytest.fixture(scope="session")
def planted(tmp_path_factory):
    return built_once(tmp_path_factory, "planted", partial(write_project, planted_world()))


@pytest.fixture(scope="session")
def shapes(tmp_path_factory):
    return built_once(tmp_path_factory, "shapes", partial(write_project, shapes_world()))
