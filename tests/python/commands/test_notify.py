"""`audit --notify`, around a stand-in for dbt, to a server on loopback."""

import json
import re
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import duckdb
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lanewatch.cli import main
from lanewatch.present.notify import VARIABLE, as_text
from support.published import HOSTILE, SUMMARY

SECRET = "T0KEN-7731"
NEXT_BUILD = """
    insert into build_history
    select * replace (3 as build_number) from build_history where build_number = 2;
    update finding_history set is_open = false, cleared_in_build = 3 where rule = 'lane_failing';
    delete from findings where rule = 'lane_failing'
"""


class Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.server.status == 200:
            self.server.messages.append(f"{message['title']}\n{message['message']}")
        self.server.asked = self.path
        self.send_response(self.server.status)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def hook(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Hook) as server:
        server.status, server.messages = 200, []

        def audit(*options, scheme="json", path=f"/{SECRET}"):
            monkeypatch.setenv(VARIABLE, f"{scheme}://127.0.0.1:{server.server_port}{path}")
            return main(["audit", "--only-new", *options])

        server.audit = audit
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_it_sends_once_and_only_when_asked(dbt, publish, hook):
    publish()
    dbt(SUMMARY, ending=f"import os; assert {VARIABLE!r} not in os.environ")
    assert hook.audit() == 1
    assert hook.messages == []
    path = f"/in?token={SECRET}&format=a%2Bb"
    assert [hook.audit("--notify", scheme="http", path=path) for _ in range(2)] == [0, 0]
    assert hook.asked == path
    [message] = hook.messages
    opened, cleared = message.split("Cleared:")
    assert "ERROR undeclared_lane scratchpad: scratchpad is in no registry." in opened
    assert "WARN lane_failing web/memory" in opened
    assert "ERROR emits_mismatch workbench" in cleared
    assert "emits_mismatch" not in opened
    assert "lane_always_empty" not in message  # It is only a note.


def test_a_message_that_failed_is_an_error_and_goes_with_the_next(dbt, publish, hook, capsys):
    project = publish()
    (project / "state").mkdir()
    (project / "state" / "notified_build").write_text("1")
    dbt(SUMMARY)
    hook.status = 500
    assert hook.audit("--notify") == 2
    said = "".join(capsys.readouterr())
    assert "could not be sent" in said
    assert SECRET not in said

    with duckdb.connect(project / "output" / "lanewatch.duckdb") as con:
        con.execute(NEXT_BUILD)
    hook.status = 200
    assert hook.audit("--notify") == 0
    opened, cleared = hook.messages[0].split("Cleared:")
    assert "scratchpad" in opened
    assert "lane_failing" in opened
    assert "lane_failing" in cleared
    assert not any(SECRET.encode() in f.read_bytes() for f in project.rglob("*") if f.is_file())


def test_a_waived_finding_is_not_sent_and_a_broken_build_is(dbt, publish, hook):
    publish("update findings set is_waived = true where rule = 'lane_failing'")
    dbt(SUMMARY)
    hook.audit("--notify")
    assert "lane_failing" not in hook.messages[0]
    dbt(("MainEncounteredError", {"exc": "a bad var"}), ending="exit(2)")
    with duckdb.connect("audit/output/lanewatch.duckdb") as con:
        con.execute("update build_history set build_id = 'last night'")
    assert hook.audit("--notify") == 2
    assert "the build broke" in hook.messages[1]


@pytest.mark.parametrize(
    ("address", "words"), [("", "is not set"), (f"nosuch://{SECRET}", "does not know")]
)
def test_a_wrong_address_is_refused_before_the_build(
    dbt, publish, monkeypatch, capsys, tmp_path, address, words
):
    publish()
    dbt(ending="open('ran', 'w')")
    monkeypatch.setenv(VARIABLE, address)
    assert main(["audit", "--notify"]) == 2
    said = capsys.readouterr().err
    assert words in said
    assert SECRET not in said
    assert not (tmp_path / "ran").exists()


def test_without_the_extra_it_says_how_to_install_it(dbt, publish, monkeypatch, capsys):
    publish()
    monkeypatch.setitem(sys.modules, "apprise", None)
    assert main(["audit", "--notify"]) == 2
    assert "[notify]" in capsys.readouterr().err


PIECES = ["<!channel>", "@here", "#ops", "[a](b)", "https://", "www", ".", "com", "1", HOSTILE]


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=8).map("".join))
def test_no_name_becomes_a_mention_a_link_or_a_line(name):
    assert not re.search(r"[<>\[\]\n]|[@#]\w|://|\.[a-z]|\d\.\d+\.\d+\.\d", as_text(name))


def test_ordinary_words_and_versions_stay_as_they_are():
    line = "WARN lane_failing web/tool:search: 12.5% failed since 2.4.0. Mend it."
    assert as_text(line) == line
