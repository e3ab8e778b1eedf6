import re

import pytest

from lanewatch.present.words import plain
from support.browser import open_report
from support.published import BAD_NIGHT, HOSTILE, HOSTILE_NAMES, edited, report


def multiplied(mart, times, changes):
    return f"""
        insert into {mart}
        select mart.* replace ({changes}) from {mart} as mart, range({times}) as numbers (n)
    """


LANE_MARTS = ("lane_liveness", "lane_usage", "receipt_log_gaps", "stack_lane_coverage")
CROWD = [
    multiplied("findings", 400, "subject || n as subject, repeat('long ', 2000) as message"),
    *(multiplied(mart, 30, "lane || n as lane") for mart in LANE_MARTS),
    multiplied("stack_lane_coverage", 4, "stack || n as stack"),
    multiplied("capture_outcomes", 100, "saved_at - to_days(n * 60) as saved_at"),
    "update stack_lane_coverage set status = 'missing' where stack = 'one3' and lane = 'skill9'",
]


@pytest.fixture(scope="module")
def bad_night(demo, tmp_path_factory):
    unknown = (
        "update lane_liveness set log_rows = null, status = 'cant_tell' where lane = 'api_tool'"
    )
    unchecked = "update rule_status set status = 'not_checked' where rule = 'lane_always_empty'"
    gone = "delete from findings where rule = 'lane_always_empty'"
    folder = tmp_path_factory.mktemp("night")
    return report(edited(demo.project, folder, BAD_NIGHT, unknown, unchecked, gone))


def test_the_same_marts_give_the_same_page(publish):
    project = publish()
    first = report(project).read_text("utf-8")
    assert "No errors or warnings" in first
    assert "DEMO, on synthetic data" in first
    assert "This is the first build" in first
    assert report(project).read_text("utf-8") == first


@pytest.mark.browser
def test_it_leads_with_what_changed_and_what_to_do(browser, bad_night):
    page = open_report(browser, bad_night)
    assert "1 error and 1 warning need attention" in page.inner_text("h1")
    assert "2 new, 1 cleared, and 1 lane changed status" in page.inner_text(".lead")
    sections = page.eval_on_selector_all("section", "all => all.map(section => section.id)")
    assert sections == ["findings", "lanes", "stacks", "receipts", "captures", "unchecked"]
    titles = page.locator("#findings h3").all_inner_texts()
    assert titles == ["New", "Cleared", "Lanes that changed status", "Still open"]
    fix = page.locator(".fix").first
    assert "Declare the lane and run lanewatch sync." in fix.inner_text()
    assert fix.bounding_box()["y"] < page.viewport_size["height"]
    assert "hook_memory" in page.inner_text(".card.waived")
    assert re.search(
        r"checked again\s+lane_always_empty brainloader", page.inner_text("#unchecked")
    )


@pytest.mark.browser
def test_what_is_not_known_never_looks_like_zero(browser, bad_night):
    page = open_report(browser, bad_night)
    counts = page.locator("li.lane", has_text="api_tool").locator(".number").all_inner_texts()
    assert counts == ["unknown", "0"]
    assert set(page.locator("td.cant_tell").all_inner_texts()) == {"?"}
    chart = page.locator("#captures .wide")
    assert chart.locator("path[fill='url(#hatched)']").count() > 40
    assert chart.get_by_text("cut, 2026-08-18").is_visible()
    assert page.locator(".activity").count() == 17
    assert page.locator(".activity path[fill='url(#hatched)']").count() == 17


@pytest.mark.browser
@pytest.mark.parametrize("width", [380, 730, 1200])
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_fits_and_follows_the_theme(browser, bad_night, width, scheme):
    page = open_report(browser, bad_night, width, scheme)

    def brightness(selector, name):
        colour = page.eval_on_selector(selector, f"node => getComputedStyle(node).{name}")
        return sum(map(int, re.findall(r"\d+", colour)[:3])) / 3

    assert page.evaluate("document.documentElement.scrollWidth") == width
    paper = brightness("body", "backgroundColor")
    assert (paper < 128) == (scheme == "dark")
    assert abs(paper - brightness("figure text", "fill")) > 120
    assert page.locator("figure svg:visible").count() == 2
    assert page.locator("figure text:visible").first.bounding_box()["height"] >= 10


@pytest.mark.browser
def test_names_stay_text(browser, publish):
    page = open_report(browser, report(publish(HOSTILE_NAMES)), 380)
    assert page.locator("img, script").count() == 0
    for section in ("findings", "lanes", "stacks", "receipts"):
        assert plain(HOSTILE) in page.text_content(f"#{section}")
    assert page.evaluate("document.documentElement.scrollWidth") == 380


@pytest.mark.browser
def test_a_crowd_is_cut_short_and_says_so(browser, publish):
    file = report(publish(*CROWD))
    page = open_report(browser, file, 380)
    assert file.stat().st_size < 500_000
    assert "And 2,396 more subjects" in page.text_content("#findings")
    assert "And 518 more lanes" in page.inner_text("#lanes")
    assert "And 24 more stacks" in page.inner_text("#stacks")
    assert "over 365 days old" in page.inner_text("#captures")
    assert page.locator("td.missing").count() == 1
    assert page.evaluate("document.documentElement.scrollWidth") == 380
