"""Lanes that empty, fail, change size or are cut, and logs that lose rows: one case to a stack."""

from datetime import date
from decimal import Decimal
from random import Random

import pytest

from support.projects import write
from support.timelines import Timelines, daily, messages

MOMENTS = daily(19, 0, 20)
ONSET = 320  # the first of the last four days' turns
LANE_RULES = """
    select subject, rule from findings
    where subject like '%/recall' and rule <> 'outage'
        and (severity <> 'info' or rule = 'lane_differs_by_stack')
"""


def step(before, after, start=ONSET, end=400):
    return lambda n: after if start <= n < end else before


def sized(size_of):
    return lambda n: {"chars": round(size_of(n))}


def plant_lanes(world):
    """Gives the rule that each stack must raise."""
    noise = Random(1).lognormvariate
    usual = {"chars": 900}
    cases = {
        "emptied": ("lane_went_empty", step(usual, {"chars": 0})),
        "notice_only": ("lane_went_empty", step(usual | {"items": 3}, {"chars": 40, "items": 0})),
        "burst_ended": (None, step(usual, {"chars": 0}, 280, 320)),
        "stays_mostly_empty": (
            "lane_went_empty",
            lambda n: {"chars": 900 * (n < 80 or n % 5 == 0)},
        ),
        "fewer_items": ("lane_size_shifted", step({"items": 4}, {"items": 1})),
        "doubled": ("lane_size_shifted", sized(step(900, 1800))),
        "halved": ("lane_size_shifted", sized(lambda n: noise(0, 0.5) * step(900, 450)(n))),
        "cut": (
            "lane_truncated",
            step(usual | {"raw_chars": 900}, {"chars": 400, "raw_chars": 1000}),
        ),
        "times_out": (
            "lane_failing",
            lambda n: {"chars": 0, "state": "timeout"} if n >= 360 and n % 3 == 0 else usual,
        ),
        "stopped": ("required_lane_missing", step(usual, None)),
        "fallback": ("required_lane_missing", lambda n: n % 10 != 3 and usual),
        "burst_long_ago": (None, step(usual, {"chars": 0}, 160, 200)),
        "often_empty": (None, lambda n: {"chars": 900 * (n % 3 == 0)}),
        "size_unknown": (None, step(usual, {"chars": None})),
        "grows": (None, sized(lambda n: 900 * 1.005**n)),
        "grew_by_half": (None, sized(step(900, 1350))),
        "one_large_day": (None, sized(step(900, 9000, 380))),
        "heavy_tail": (None, sized(lambda n: 900 * noise(0, 1.5))),
    }
    versions = {
        "emptied": step("1.0", "1.1"),
        "doubled": lambda n: f"1.{max(n - 300, 0) // 20}",  # 1.1 broke it, and three more followed
        "halved": step("1.0", "1.1", 240),  # four days too early
    }
    for stack, (_, row_of) in cases.items():
        model = (lambda n: "spare" if n % 10 == 3 else "main") if stack != "grows" else None
        columns = {"version": versions.get(stack), "model": model}
        world.turns(stack, MOMENTS, {"recall": row_of}, source=stack, install=stack, **columns)
    return {stack: rule for stack, (rule, _) in cases.items() if rule}


def plant_stacks(world):
    world.turns("chat", MOMENTS, {"recall": bool}, install="stacks")
    for stack, moments in (("cron", MOMENTS), ("off", MOMENTS), ("small", MOMENTS[-49:])):
        world.turns(stack, moments, install="stacks")
    return {"cron": "lane_differs_by_stack"}


def plant_losses(world):
    chance = Random(2).random
    for stack, is_lost in {
        "loses_rows": lambda n, _: n >= ONSET and chance() < 0.3,
        "always_lost_rows": lambda n, _: chance() < 0.2,
        "loses_turns": lambda n, _: n >= ONSET and n % 3 == 0,
        "loses_lane_rows": lambda n, row: n >= ONSET and "/" not in row and chance() < 0.3,
        "loses_one_lane": lambda n, row: n >= ONSET and row == "other",
    }.items():
        lanes = {"recall": lambda _: True, "other": lambda _: stack == "loses_one_lane"}  # noqa: B023
        world.turns(
            stack, MOMENTS, lanes, source=stack, install=stack, is_lost=is_lost, receipts=True
        )


WORLD = Timelines()
EXPECTED = plant_lanes(WORLD) | plant_stacks(WORLD)
plant_losses(WORLD)


@pytest.fixture(scope="module")
def marts(tmp_path_factory):
    root = tmp_path_factory.mktemp("amounts")
    lanes = write(root / "lanes.csv", "lane\nbase\nrecall\nother\n")
    stacks = write(root / "stacks.toml", '[stacks.off]\nlanes_off = ["recall"]\n')
    required = "".join(
        f"{s},recall\n"
        for s in ("stopped", "fallback", "loses_rows", "loses_lane_rows", "always_lost_rows")
    )
    seeds = {"required_lanes": f"stack,lane\n{required}"}
    return WORLD.audit(root, "--lanes", lanes, "--stacks", stacks, seeds=seeds)


def test_each_incident_gives_one_finding_and_nothing_else_does(marts):
    assert sorted(marts.rows(LANE_RULES)) == sorted(
        (f"{stack}/recall", rule) for stack, rule in EXPECTED.items()
    )


def test_a_finding_says_since_when_and_with_what(marts):
    query = """
        select subject, since_at, coincides_with from findings
        where subject like '%/recall' and rule <> 'outage'
    """
    found = {subject.removesuffix("/recall"): tuple(rest) for subject, *rest in marts.rows(query)}
    assert found["emptied"] == (MOMENTS[ONSET], "version 1.1")
    assert found["doubled"] == (MOMENTS[ONSET], "version 1.1")
    assert found["halved"] == found["cut"] == found["stopped"] == (MOMENTS[ONSET], None)
    assert found["fallback"] == (MOMENTS[3], "model spare")


def test_a_message_gives_the_figures(marts):
    assert messages(marts, "lane_truncated")["cut/recall"] == (
        "Since 2026-08-27, recall in cut was cut in 80 of 80 rows. Until then it was in 0 of 320."
        " They lost 48000 characters. That is in install cut; installs affected: 1."
    )
    assert messages(marts, "lane_size_shifted")["doubled/recall"].startswith(
        "Since 2026-08-27, recall in doubled had about 1800 characters a turn, over 80 turns."
        " Until then it had about 900."
    )


def test_the_marts_give_the_shift_and_its_days(marts):
    where = "where subject = 'burst_ended/recall'"
    assert marts.rows(f"select value_before, value_after, is_ongoing from shifts {where}") == [
        (Decimal(0), Decimal(100), False)
    ]
    days = dict(marts.rows(f"select day, value from shift_days {where}"))
    assert len(days) == 20
    assert {day for day, value in days.items() if value} == {date(2026, 8, 25), date(2026, 8, 26)}


def test_a_lossy_log_is_blamed_and_not_its_lanes(marts):
    assert set(messages(marts, "log_lossy")) == {
        "always_lost_rows",
        "loses_rows",
        "loses_turns",
        "loses_lane_rows",
    }
    assert set(messages(marts, "receipt_claim_not_logged")) == {"other"}
