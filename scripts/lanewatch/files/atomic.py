"""Replace files so that a reader sees the old content or the new, never a part."""

import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from lanewatch.errors import LanewatchError


def write_files(contents: Mapping[Path, bytes], *, keeps_modes: bool = True) -> None:
    """Write every file beside its place before moving any, so a full disk changes nothing.

    A new file is its owner's alone. One that is replaced, such as a team's seed, can keep its mode.
    """
    drafts: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            path = path.resolve()
            path.parent.mkdir(parents=True, exist_ok=True)
            drafts[path] = path.with_name(f".{path.name}.{os.getpid()}.tmp")
            drafts[path].touch(mode=0o600)
            drafts[path].write_bytes(content)
            if keeps_modes:
                with suppress(OSError):
                    shutil.copymode(path, drafts[path])
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        raise LanewatchError(
            f"{path} cannot be written: {error.strerror}. "
            "Check the folder's permissions and the free space, and close any program that has "
            "the file open."
        ) from error
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()
