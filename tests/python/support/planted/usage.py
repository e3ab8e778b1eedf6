"""How much each lane was used, and the turns with text that no lane names."""

from support.planted.world import ABSENT, RECENT, ago


def _row(chars, **meta):
    return {"chars": chars, "meta": meta or None}


# lane, budget, each turn's rows,
# (turns, chars, additive chars, amount, unit, failures, evictions, turns over budget)
USAGE = [
    ("u_at_budget", 100, [[_row(60), _row(40)]], (1, 100, 100, 100, "chars", 0, 0, 0)),
    ("u_over", 100, [[_row(60), _row(41)], [_row(9)]], (2, 110, 110, 110, "chars", 0, 0, 1)),
    ("u_tokens", 100, [[_row(400)], [_row(404)]], (2, 804, 804, 201, "tokens", 0, 0, 1)),
    ("u_uncapped", "uncapped", [[_row(9000)]], (1, 9000, 9000, 9000, "chars", 0, 0, 0)),
    ("u_says_over", "session", [[_row(5, state="over_budget")]], (1, 5, 5, 5, "chars", 0, 0, 1)),
    ("u_nested", 100, [[_row(70, slot="none")]], (1, 70, 0, 70, "chars", 0, 0, 0)),
    ("u_repeated", 100, [[_row(80), _row(70, slot="none")]], (1, 80, 80, 80, "chars", 0, 0, 0)),
    ("u_unsized", 100, [[_row(5), _row(None)]], (1, None, None, None, "chars", 0, 0, None)),
    ("u_negative", 100, [[_row(-5)]], (1, None, None, None, "chars", 0, 0, None)),
    ("u_typed", 100, [[_row("5"), _row(5.0)]], (1, 10, 10, 10, "chars", 0, 0, 0)),
    (
        "u_troubled",
        100,
        [[_row(0, state="degraded (timeout)"), _row(1, state="evicted"), _row(1, evicted_tok=9)]],
        (1, 2, 2, 2, "chars", 1, 2, 0),
    ),
]


def plant(world):
    here = world.install("usage")
    world.seed("budget_units", lane="u_tokens", unit="tokens")
    for lane, budget, turns, figures in USAGE:
        world.lane(lane, budget=budget)
        for number, rows in enumerate(turns):
            here.turn(f"{lane} {number}", log=[{"lane": lane, **row} for row in rows])
        world.expect("usage", (lane, "web", RECENT[:10]), figures)

    world.lane("u_split")
    once = (1, 100, 100, 100, "chars", 0, 0, 0)
    for source, stack, at, figures in [
        ("gateway", "web", "2026-08-28 23:59:59", once),
        ("gateway", "web", "2026-08-29 00:00:00", once),
        ("hook", "headless", "2026-08-29 00:00:00", once),
        ("capture", None, ago(30, seconds=-1), once),
        ("gateway", "web", ago(30), ABSENT),
    ]:
        here.turn(f"{source} {at}", log=["u_split"], at=at, source=source)
        world.expect("usage", ("u_split", stack, at[:10]), figures)

    # One use, in one turn, is over its budget only with the row from after midnight.
    world.lane("u_overnight", budget=100)
    late = {"lane": "u_overnight", "chars": 60}
    rows = [late, late | {"at": "2026-08-29 00:00:01"}]
    here.turn("overnight", log=rows, at="2026-08-28 23:59:59")
    world.expect(
        "usage", ("u_overnight", "web", "2026-08-28"), (1, 120, 120, 120, "chars", 0, 0, 1)
    )
    world.expect("usage", ("u_overnight", "web", "2026-08-29"), ABSENT)

    for derive, chars in [("unlogged", 250), ("match", ABSENT), ("overlogged", ABSENT)]:
        here.turn(derive, marks=["start"])
        here.event(turn_id=derive, kind="turn/end", meta={"derive": derive, "unlogged_chars": 250})
        here.expect("unlogged", derive, chars)
