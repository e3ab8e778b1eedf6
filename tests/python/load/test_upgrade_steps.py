"""Each step of an upgrade runs once on an earlier state, in its order, and never on a new one."""

import sys
from types import SimpleNamespace

import pytest

from lanewatch.inputs.load import upgrade
from lanewatch.inputs.load.compaction import needs_compacting


@pytest.fixture
def ran(monkeypatch):
    """The steps that have run. The second is interrupted the first time."""
    names = []

    def step(name):
        def migrate(workspace, settings):
            names.append(name)
            if names == ["first", "second"]:
                raise KeyboardInterrupt

        return SimpleNamespace(migrate=migrate)

    monkeypatch.setattr(upgrade, "STEPS", ("first", "second"))
    for name in upgrade.STEPS:
        monkeypatch.setitem(sys.modules, f"{upgrade.__name__}.{name}", step(name))
    return names


def test_a_new_state_needs_no_step(loader, ran):
    loader.load().load()
    assert ran == []
    assert not needs_compacting(loader.con)


def test_an_interrupted_upgrade_goes_on_from_the_step_that_it_was_in(loader, ran):
    loader.load().con.execute("drop table raw.upgrade_steps")
    with pytest.raises(KeyboardInterrupt):
        loader.load()
    loader.load().load()
    assert ran == ["first", "second", "second"]
    assert needs_compacting(loader.con)
