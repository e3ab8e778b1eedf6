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
COST_MARTS = ("lane_costs", "lane_costs_daily")
CROWD = [
    multiplied("findings", 400, "subject || n as subject, repeat('long ', 2000) as message"),
    *(multiplied(mart, 30, "lane || n as lane") for mart in LANE_MARTS),
    *(multiplied(mart, 9, "lane || n as lane, stack || n as stack") for mart in COST_MARTS),
    multiplied("stack_lane_coverage", 4, "stack || n as stack"),
    multiplied("capture_outcomes", 100, "saved_at - to_days(n * 60) as saved_at"),
    "update stack_lane_coverage set status = 'missing' where stack = 'one3' and lane = 'skill9'",
]
SHIFT = """
    insert into shifts by name
    select
        'lane_failing' as rule, 'web/memory' as subject, 'failed_rows' as measure,
        'Rows that failed' as label, 'percent' as unit, timestamp '2026-08-27 15:00' as since_at,
        true as is_ongoing, 2 as value_before, 34 as value_after,
        getvariable('hostile') as coincides_with;
    insert into shift_days by name
    select
        'failed_rows' as measure, 'web/memory' as subject, date '2026-08-11' + n::int as day,
        if(n < 16, 2, 34) as value
    from range(20) as numbers (n)
"""
INCIDENTS = """
    insert into incidents by name
    select
        'lane_failing' as rule, 'web/memory' as subject, 'warn' as severity, false as is_waived,
        started_at::timestamp as started_at, ended_at::timestamp as ended_at, 31 as turns,
        getvariable('hostile') as versions, getvariable('hostile') as owner
    from (values ('2026-06-01', '2026-06-20'), ('2026-08-27', null)) as t (started_at, ended_at);
    insert into stack_versions by name
    select getvariable('hostile') as version, timestamp '2026-08-27' as first_seen_at;
    insert into finding_evidence by name
    select
        'lane_failing' as rule, 'web/memory' as subject, '"a b/' || n as turn_id,
        timestamp '2026-08-28' + to_hours(n) as "at", '{"customer": "acme"}' as slices
    from range(5) as numbers (n);
    insert into trace_coverage by name
    select
        'web' as stack, 'prompts' as aspect, 3 as spans_shown, 9 as spans_missed,
        'content is off' as label, 'Set `CAPTURE` to true.' as remedy
"""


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
    assert " ".join(sections) == "findings prompts lanes stacks receipts captures unchecked"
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
    chart = page.locator("#captures .chart")
    assert chart.locator("rect[fill='url(#hatched)']").count() > 40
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
    assert page.locator(":is(#receipts, #captures) .chart svg:visible").count() == 2
    assert page.locator("figure text:visible").first.bounding_box()["height"] >= 10


@pytest.mark.browser
def test_a_shift_is_drawn_with_its_moment_and_what_it_coincides_with(browser, publish):
    page = open_report(browser, report(publish(BAD_NIGHT, SHIFT)), 380)
    figure = page.locator(".card.warn .shift")
    assert "Rows that failed 2% → 34%" in " ".join(figure.inner_text().split())
    assert figure.locator(".coincides .name").text_content() == plain(HOSTILE)
    chart = figure.locator(".chart")
    assert chart.get_by_text("since 2026-08-27").is_visible()
    assert chart.locator("circle[fill='var(--solid)']").count() == 16
    assert chart.locator("circle[fill='var(--strong)']").count() == 4
    assert page.locator(".shift").count() == 1
    assert page.evaluate("document.documentElement.scrollWidth") == 380


@pytest.mark.browser
def test_it_shows_the_past_and_who_was_hit(browser, publish):
    project = publish(BAD_NIGHT, INCIDENTS)
    settings = "name: audit\nvars: {lanewatch_turn_url: 'https://example.com/t/{turn_id}?a=1&b'}"
    (project / "dbt_project.yml").write_text(settings)
    page = open_report(browser, report(project), 380)
    still_open, ended = page.locator("li.incident").all()
    assert "Warning since Aug 27, 31 turns" in still_open.inner_text()
    assert "Warning from Jun 1 to Jun 20" in ended.inner_text()
    assert plain(HOSTILE) in ended.locator(".owner").text_content()
    starts = [row.locator(".bar").bounding_box()["x"] for row in (ended, still_open)]
    assert starts[1] - starts[0] > 200
    hit = page.locator(".card.warn .hit")
    assert "5 turns" in hit.inner_text()
    assert "By customer acme (5)" in " ".join(hit.inner_text().split())
    link = hit.locator("a").last.get_attribute("href")
    assert link == "https://example.com/t/%22a%20b%2F4?a=1&b"
    assert "3 of 12 Content is off. Set CAPTURE" in " ".join(page.inner_text("#coverage").split())
    assert page.locator("img, script").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 380


@pytest.mark.browser
def test_a_prompt_is_shown_by_part_with_its_budgets(browser, publish):
    edits = """
        update lane_costs set budget = 1000, headroom = -250, unit = 'chars' where lane = 'memory';
        update lane_costs set calls = 0, lane = getvariable('hostile') where lane = 'history'
    """
    page = open_report(browser, report(publish(edits)))
    assert "250 over 1,000 chars" in page.locator(".budget.over").first.inner_text()
    assert plain(HOSTILE) in page.locator(".unused").first.text_content()
    assert page.locator("#prompts .chart").first.locator("rect[fill='var(--hue-1)']").count() > 25


@pytest.mark.browser
def test_failed_extractions_stand_apart_from_waiting_ones(browser, publish):
    failed = """
        update capture_outcomes set outcome = 'not_read_yet', reason = 'extraction_failed'
        where outcome = 'nothing'
    """
    page = open_report(browser, report(publish(failed)))
    labels = page.locator("#captures .legend b").all_inner_texts()
    assert {"extraction failed", "not read yet"} <= {label.strip() for label in labels}
    for fill in ("barred", "dotted"):
        assert page.locator(f"#captures .chart rect[fill='url(#{fill})']").count() > 0
    assert "not known for 1,370 saves" in page.inner_text("#captures")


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
