"""List the files below a folder."""

import os
from collections.abc import Iterator
from pathlib import Path


def files_in(root: Path, hidden: tuple[str, ...] = (".",)) -> Iterator[Path]:
    """Each file once, through links too, but for names that start with one of `hidden`.

    A folder that cannot be listed and a link to nothing are given like files, so that whoever
    opens them learns why, and their rows do not vanish without a word.
    """
    seen, pending = set(Path(os.path.realpath(root)).parents), [root]
    while pending:
        path = pending.pop()
        if (real := Path(os.path.realpath(path))) in seen:
            continue
        seen.add(real)
        try:
            children = [child for child in path.iterdir() if not child.name.startswith(hidden)]
        except OSError as error:
            if not isinstance(error, NotADirectoryError) or path.is_file():  # No pipe or socket.
                yield path
        else:
            pending += sorted(children, reverse=True)
