import codecs

import pytest

from lanewatch.errors import LanewatchError
from lanewatch.files.atomic import write_files
from lanewatch.files.text import read_text
from support.projects import write

TEXT = "lane\ncafé – €\n"


@pytest.mark.parametrize(
    "content",
    [
        *(TEXT.encode(codec) for codec in ("utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252")),
        codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        TEXT.replace("é", "e\u0301").encode(),
    ],
)
def test_every_saved_form_reads_alike(tmp_path, content):
    assert read_text(write(tmp_path / "f", content)) == TEXT


def test_valid_utf8_is_utf8_however_unusual(tmp_path):
    text = "undeclared_lane,x\u202ey,,2020-01-01\n"
    assert read_text(write(tmp_path / "f", text)) == text


@pytest.mark.parametrize(
    ("content", "line"),
    [
        ("café\n".encode() + b"a\xe9b\n", 2),
        (b"mem\xffory\n" + "café".encode(), 1),
        (TEXT.encode("utf-16-le"), 1),
        ("lane\nпамять\n".encode("cp1251"), 2),
        ("lane\n搜索工具\n".encode("gbk"), 2),
    ],
)
def test_what_would_be_garbled_is_refused(tmp_path, content, line):
    with pytest.raises(LanewatchError, match=f"line {line}: .*save the file as UTF-8"):
        read_text(write(tmp_path / "f", content))


def test_windows_1252_is_named_and_utf8_is_not(tmp_path, caplog):
    for text in ("память\n", "\x1b[31mred\x1b[0m\n", "plain\n"):
        assert read_text(write(tmp_path / "new.txt", text)) == text
    assert caplog.text == ""
    assert read_text(write(tmp_path / "old.txt", "señal\n".encode("cp1252"))) == "señal\n"
    assert "old.txt is not UTF-8, so it was read as Windows-1252" in caplog.text


def test_windows_1252_is_found_far_into_a_file(tmp_path):
    assert read_text(write(tmp_path / "f", b"a" * 3_000_000 + b"caf\xe9\n")).endswith("café\n")


def test_nul_padding_is_not_utf16(tmp_path):
    assert read_text(write(tmp_path / "f", b"lane\n" + b"\0" * 500)) == "lane\n"


@pytest.mark.parametrize("content", [b"caf\xc3\xa9\nmem\xffory", b"lane\nmem\0ory"])
def test_damage_in_a_declaration_names_its_line(tmp_path, content):
    with pytest.raises(LanewatchError, match="line 2: a character is damaged"):
        read_text(write(tmp_path / "f", content))


def test_what_is_no_text_file_says_why(tmp_path):
    with pytest.raises(LanewatchError, match="absent does not exist"):
        read_text(tmp_path / "absent")
    with pytest.raises(LanewatchError, match="is a folder"):
        read_text(tmp_path)
    with pytest.raises(LanewatchError, match="not a text file"):
        read_text(write(tmp_path / "f.db", b"SQLite format 3\0\x10\0\0\0\0\x02"))
    with pytest.raises(LanewatchError, match="workbook"):
        read_text(write(tmp_path / "f.csv", b"PK\x03\x04rest"))


def test_one_unwritable_file_leaves_the_others_unchanged(tmp_path):
    first = write(tmp_path / "first", "old")
    with pytest.raises(LanewatchError, match="cannot be written"):
        write_files({first: b"new", first / "below_a_file": b"new"})
    assert list(tmp_path.iterdir()) == [first]
    assert first.read_text() == "old"
