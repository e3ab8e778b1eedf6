"""Make raw bytes safe to hold as text."""

from uuid import UUID

import pyarrow as pa
import pyarrow.compute as pc

GARBLED = "\ufffd"
"""Stands for a whole value that cannot be read."""

_UUID_BYTES = 16


def clean(column: pa.Array, *, lossy: bool = False, is_id: bool = False) -> pa.Array:
    """`column` as strings, with GARBLED for each value that has invalid UTF-8 or a NUL byte.

    `lossy` says that a decoder has already put U+FFFD in place of the invalid bytes. In a column
    that `is_id`, 16 bytes that are no text are a UUID.
    """
    raw = column.cast(pa.binary())
    try:
        text = raw.cast(pa.string())
        content = bytes(text.buffers()[2] or b"")
    except pa.ArrowInvalid:
        content = None
    if content is None or b"\0" in content:
        text = pa.array([_decode(value, is_id) for value in raw.to_pylist()], pa.string())
    if lossy and (content is None or GARBLED.encode() in content):
        text = pc.if_else(pc.match_substring(text, GARBLED), GARBLED, text)
    return text


def _decode(value: bytes | None, is_id: bool) -> str | None:
    if value is None:
        return None
    text = value.decode(errors="replace")
    if "\0" not in text and text.encode() == value:
        return text
    return str(UUID(bytes=value)) if is_id and len(value) == _UUID_BYTES else GARBLED
