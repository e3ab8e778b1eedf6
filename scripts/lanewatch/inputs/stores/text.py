"""Make raw bytes safe to hold as text."""

import pyarrow as pa
import pyarrow.compute as pc

GARBLED = "\ufffd"
"""Stands for a whole value that cannot be read."""


def clean(column: pa.Array, *, lossy: bool = False) -> pa.Array:
    """`column` as strings, with GARBLED for each value that has invalid UTF-8 or a NUL byte.

    `lossy` says that a decoder has already put U+FFFD in place of the invalid bytes.
    """
    raw = column.cast(pa.binary())
    try:
        text = raw.cast(pa.string())
    except pa.ArrowInvalid:
        text = pa.array(map(_decode, raw.to_pylist()), pa.string())
    content = bytes(text.buffers()[2] or b"")
    for mark in ("\0", GARBLED) if lossy else ("\0",):
        if mark.encode() in content:
            text = pc.if_else(pc.match_substring(text, mark), GARBLED, text)
    return text


def _decode(value: bytes | None) -> str | None:
    try:
        return None if value is None else value.decode()
    except UnicodeDecodeError:
        return GARBLED
