"""Links to a tracing tool."""

from urllib.parse import unquote, urlsplit

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lanewatch.present.report.links import turn_link
from lanewatch.project.package import Macros, SettingError


@pytest.mark.parametrize(
    "url",
    [
        "javascript:alert(1)//{turn_id}",
        "file:///{turn_id}",
        "https://example.com/traces",
        "https://{turn_id}.example.com/",
        "https://example.com{turn_id}",
        "https://user:key@example.com/{turn_id}",
    ],
)
def test_only_a_web_address_with_a_place_for_the_id_is_taken(url):
    with pytest.raises(SettingError, match="an http or https address"):
        Macros({"lanewatch_turn_url": url})["setting"]("turn_url")


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.text(min_size=1) | st.just("{trace_id}&a=#/"))
def test_an_id_stays_in_its_place(turn_id):
    link = urlsplit(turn_link("http://localhost:6006/find?id={turn_id}", turn_id))
    assert (link.netloc, link.path, link.fragment) == ("localhost:6006", "/find", "")
    assert "&" not in link.query
    assert unquote(link.query) == f"id={turn_id}"


def test_a_later_turn_links_to_its_trace():
    trace = "5a" * 16
    assert turn_link("https://t/{trace_id}", f"{trace}-{'0b' * 8}") == f"https://t/{trace}"
    assert turn_link(None, trace) is None
