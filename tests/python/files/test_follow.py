"""However records are laid out, packed and delivered, each is read once."""

import hashlib
import io
import json
import os
import zlib
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from xopen import xopen

from lanewatch.files import content
from lanewatch.files.follow import Bookmark, Follower
from lanewatch.files.json_records import Fault, JsonRecords, checked_json
from support.projects import write

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=60)

TEXTS = st.text('a é"\\\n{}[],\U0001f600', max_size=8)
VALUES = st.recursive(
    st.none() | st.integers() | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=4,
)
RECORDS = st.lists(VALUES, min_size=1, max_size=5).map(
    lambda values: [{"id": number, "value": value} for number, value in enumerate(values)]
)
PRINTS = ["INFO: ready", "[INFO] {x}", "{'step': 1}", "2026-05-20 10:00", '{"id": "to', "[1, 2]"]


def spread(records, indent=None, end="\n"):
    return "".join(json.dumps(each, indent=indent, ensure_ascii=False) + end for each in records)


APPENDED = [spread, lambda r: spread(r, 4), lambda r: spread(r, 0), lambda r: spread(r, end="")]
LAYOUTS = st.sampled_from([*APPENDED, json.dumps, lambda r: json.dumps(r, indent=2)])
PACKINGS = st.sampled_from([None, "gz", "bz2", "xz", "zst"])
# With a small block, a record is cut at every place by the end of the window.
BLOCKS = st.sampled_from([32, 40, 64, content.BLOCK_BYTES])


def save(path, data, packing=None):
    with xopen(path, "wb", compresslevel=1, threads=0, format=packing) as file:
        file.write(data)
    return path


def follow(root, marks=()):
    follower = Follower(root, list(marks), 1 + max((m.number for m in marks), default=0))
    found = []
    for place, size, value in follower.new_values():
        if isinstance(value, dict) and "id" in value:
            found.append((place, size, value))
            follower.bookmark_at(place).span_count += 1
        else:
            follower.bookmark_at(place).bad_records += 1
    assert list(follower.values_at([place for place, _, _ in found])) == sorted(found)
    return [value for _, _, value in found], follower.bookmarks


def faults(marks):
    return [(mark.bad_records, mark.problem) for mark in marks]


@seeded
@given(
    RECORDS,
    LAYOUTS,
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    PACKINGS,
    BLOCKS,
)
def test_every_saved_form_gives_the_same_records(
    tmp_path_factory, records, layout, line_end, encoding, packing, block
):
    data = layout(records).replace("\n", line_end).encode(encoding)
    with patch.object(content, "BLOCK_BYTES", block):
        found, marks = follow(save(tmp_path_factory.mktemp("form") / "log", data, packing))
    assert (found, faults(marks)) == (records, [(0, None)])


@seeded
@given(RECORDS, st.sampled_from([None, 4]), st.data(), BLOCKS)
def test_a_stray_line_costs_only_itself(tmp_path_factory, records, indent, data, block):
    strays = [data.draw(st.lists(st.sampled_from(PRINTS), max_size=2)) for _ in records]
    text = "".join(
        "".join(f"{line}\n" for line in lines) + spread([record], indent)
        for lines, record in zip(strays, records, strict=True)
    )
    with patch.object(content, "BLOCK_BYTES", block):
        found, marks = follow(write(tmp_path_factory.mktemp("stray") / "log", text))
    assert (found, faults(marks)) == (records, [(sum(map(len, strays)), None)])


@seeded
@given(RECORDS, st.sampled_from(APPENDED[:3]), st.lists(st.floats(0, 1), max_size=4), PACKINGS)
def test_a_growing_file_gives_each_record_once(tmp_path_factory, records, layout, cuts, packing):
    data, folder = layout(records).encode(), tmp_path_factory.mktemp("grow")
    found, marks = [], []
    for share in sorted(cuts):
        end = int(share * len(data))
        write(folder / "log", data[: end + (data[end : end + 1] == b"\n")])
        new, marks = follow(folder, marks)
        found += new
    (folder / "log").unlink(missing_ok=True)
    save(folder / "log.1", data, packing)
    new, marks = follow(folder, marks)
    assert (found + new, faults(marks)) == (records, [(0, None)])
    assert follow(folder, marks)[0] == []


@seeded
@given(RECORDS, LAYOUTS, PACKINGS, st.floats(0.3, 0.99))
def test_an_old_cut_never_loses_a_record_in_silence(
    tmp_path_factory, records, layout, packing, share
):
    path = save(tmp_path_factory.mktemp("cut") / "log", layout(records).encode(), packing)
    kept = path.read_bytes()[: int(share * path.stat().st_size)]
    os.utime(write(path, kept), (0, 0))
    found, (mark,) = follow(path)
    assert found == records[: len(found)]
    is_between_records = not packing and layout in APPENDED and layout(found).encode().strip()
    assert mark.problem or is_between_records == kept.strip()


@seeded
@given(st.lists(st.sampled_from([*b'{}[]",:\n\r\\ 1a\0\xff']), max_size=80).map(bytes), BLOCKS)
def test_any_bytes_give_records_in_order_and_an_end(data, block):
    with patch.object(content, "BLOCK_BYTES", block):
        edges = [edge for record in JsonRecords(io.BytesIO(data)) for edge in record[:2]]
    assert [0, *edges, len(data)] == sorted([0, *edges, len(data)])


@seeded
@given(RECORDS, LAYOUTS, st.data())
def test_checking_finds_the_records_and_faults_that_parsing_does(records, layout, data):
    text = layout(records).encode()
    at = data.draw(st.integers(0, len(text)))
    stray = data.draw(st.sampled_from([b"", b"\t", b"\xff", b"\\", b"\\ud83d", b"NaN", b",", b"}"]))
    text = text[:at] + stray + text[at:]
    checked, parsed = JsonRecords(io.BytesIO(text), checked_json), JsonRecords(io.BytesIO(text))
    assert [r._replace(value=0) for r in checked] == [r._replace(value=0) for r in parsed]


def test_a_cut_gzip_gives_what_lies_before_the_cut(tmp_path):
    records = [{"id": number * 7919} for number in range(30_000)]
    packed = save(tmp_path / "log", spread(records).encode(), "gz").read_bytes()
    found, _ = follow(write(tmp_path / "log", cut := packed[: len(packed) // 3]))
    assert len(spread(found)) > len(zlib.decompressobj(31).decompress(cut)) - 8_300 > 100_000


@pytest.mark.parametrize(
    ("value", "problem"),
    [
        (f'"{"x" * 90_000}"', None),
        (f'"{"x" * 9_000_000}"', Fault.TOO_LONG),
        ("[" * 200 + "]" * 200, None),
        ("[" * 1_000_000 + "]" * 1_000_000, Fault.TOO_DEEP),
    ],
    ids=["long", "too long", "deep", "too deep"],
)
def test_a_record_past_a_limit_is_named_and_passed_over(tmp_path, monkeypatch, value, problem):
    monkeypatch.setattr(content, "MAX_RECORD_BYTES", 3_000_000)
    text = f'{{"id": 1}}\n{{"id": 2, "value": {value}}}\n{{"id": 3}}\n'
    found, marks = follow(write(tmp_path / "log", text))
    assert [record["id"] for record in found] == ([1, 3] if problem else [1, 2, 3])
    found, (mark,) = follow(write(tmp_path / "log", text + '{"id": 4}\n'), marks)
    assert (found, mark.problem) == ([{"id": 4}], problem)


def test_a_bookmark_of_format_2_is_resumed(tmp_path):
    old = b'{"id": 1}\n{"id": 2}\n'
    first, last = (hashlib.sha256(each).hexdigest()[:16] for each in (b'{"id": 1}', old))
    path = write(tmp_path / "log", old + b'{"id": 3}\n')
    mark = Bookmark(str(path), 7, "20 1", len(old), first, last, span_count=2)
    found, (mark,) = follow(path, [mark])
    assert (found, mark.number, mark.span_count) == ([{"id": 3}], 7, 3)


def test_a_plain_file_that_kept_a_packed_name_is_read(tmp_path):
    assert follow(write(tmp_path / "log.gz", b'{"id": 1}\n'))[0] == [{"id": 1}]
