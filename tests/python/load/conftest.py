import pytest

from support.loading import Loader


@pytest.fixture
def loader(tmp_path):
    loader = Loader(tmp_path)
    with loader.con:
        yield loader
