"""What explain, the report and the notebook show of traces."""

import re

import pytest

from lanewatch import connect
from lanewatch.present.words import plain
from support.browser import open_report
from support.builds import CHECKOUT
from support.projects import init
from support.published import HOSTILE, edited, lanewatch, report, run_notebook
from support.replay import ProjectReplay

TRACES = CHECKOUT / "tests" / "python" / "traces" / "data" / "langgraph.jsonl.gz"


@pytest.fixture(scope="module")
def traced(tmp_path_factory):
    project = init(tmp_path_factory.mktemp("traced") / "audit", "--store", TRACES).root
    return ProjectReplay(project, {"as_of": "2026-11-18"}).publish().project


def explained(project, *arguments):
    return re.sub(" +", " ", lanewatch(project, "explain", *arguments).out)


def test_a_lane_has_its_calls_in_each_stack_and_leads_to_a_turn(traced):
    lane = explained(traced, "lane", "retrieval:user_memory")
    assert "cron: 16 calls: 16 dropped\n web: 16 calls: 15 delivered, 1 can't tell\n" in lane
    assert "Receipts" not in lane
    assert "web: offered on 16 turns; 0 calls" in explained(traced, "lane", "tool:refund_order")

    name = re.search(r"Last dropped turn (\w+)", lane)[1]
    turn = explained(traced, "turn", name)
    assert f"Turn {name}: 1 dropped, 1 empty, 1 delivered\n" in turn
    assert "retrieval:user_memory: dropped. The later model inputs are whole" in turn
    assert "Other lanes present: system\n" in turn
    assert "receipt" not in turn


@pytest.mark.browser
def test_the_report_counts_the_calls_and_shows_one_prompt(browser, traced):
    page = open_report(browser, report(traced))
    sections = page.eval_on_selector_all("section", "all => all.map(section => section.id)")
    assert (
        " ".join(sections) == "findings incidents prompts delivery lanes stacks coverage unchecked"
    )
    failing = page.locator("li.calls", has_text="tool:check_stock").first.locator(".number")
    assert failing.all_inner_texts() == ["16", "4", "0", "0", "4", "0", "0", "0"]
    prompt = [" ".join(text.split()) for text in page.locator(".turn li").all_inner_texts()]
    assert prompt[:2] == ["system in the prompt", "retrieval:faq_index empty"]
    assert prompt[2].startswith("retrieval:user_memory dropped.")


@pytest.mark.browser
def test_calls_that_cannot_be_counted_are_not_zero_and_names_stay_text(browser, traced, tmp_path):
    edit = """
        update lane_delivery
        set lane = getvariable('hostile'), calls = null, offer_status = 'uninstrumented'
        where lane = 'tool:refund_order'
    """
    page = open_report(browser, report(edited(traced, tmp_path, edit)), 380)
    row = page.locator("li.calls", has_text="asked for, with no span").first
    assert row.locator(".name").text_content() == plain(HOSTILE)
    assert row.locator(".number").all_text_contents() == ["16", *["unknown"] * 7]
    assert page.evaluate("document.documentElement.scrollWidth") == 380


def test_the_notebook_draws_the_calls(traced):
    shown = run_notebook(traced)
    assert "cron / retrieval:user_memory" in shown["calls"]["image/svg+xml"]
    assert "left_out" in shown["prompt"]["text/html"]


def test_the_evidence_of_a_dropped_lane_is_the_turns_that_lost_it(traced):
    with connect(traced) as con:
        hit = con.sql("""
            select subject, turn_id from finding_evidence where rule = 'lane_not_delivered'
        """).fetchall()
        dropped = con.sql("""
            select distinct stack || '/' || lane, turn_id from lane_calls where delivery = 'dropped'
        """).fetchall()
    assert dropped
    assert sorted(hit) == sorted(dropped)
