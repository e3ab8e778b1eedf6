"""A rule concerns a project only if the project sets up what the rule needs."""

import pytest

from support.planted.disk import default_settings
from support.planted.world import World
from support.replay import Replay

UNCHECKED = "select rule from rule_status where status = 'not_checked' and never_configured is null"


def unchecked(planted, *roles, lost=()):
    """The rules that the user hears of, if the project maps `roles` and declares nothing."""
    world = World()
    world.install("").save("one", live=1)
    world.settings["inputs"] = {role: default_settings(world)["inputs"][role] for role in roles}
    return {rule for (rule,) in Replay(planted, world.drop(*lost)).rows(UNCHECKED)}


def test_with_no_input_every_unchecked_rule_is_folded(planted):
    assert unchecked(planted) == set()


@pytest.mark.parametrize("lost", [[], ["memories"]], ids=["young", "missing"])
def test_an_input_that_is_configured_keeps_its_rules_in_sight(planted, lost):
    rules = unchecked(planted, "saves", "memories", lost=lost)
    assert "memories_stopped" in rules
    assert not [rule for rule in rules if rule.startswith(("lane", "log", "receipt", "stack"))]
