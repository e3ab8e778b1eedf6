"""Write a small source tree, and scan it."""

from lanewatch.inputs.scan import scan

LANES = ("memory", "skill", "scope")


def write(root, files):
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def scanned(root, files=None, *, lanes=LANES, entrypoints=(), skip=(), **options):
    trees = root if isinstance(root, list) else [write(root, files or {})]
    return scan(trees, lanes=lanes, entrypoints=entrypoints, options=options, skip=skip)


def pick(rows, *columns):
    return [tuple(row[c] for c in columns) if columns[1:] else row[columns[0]] for row in rows]


def problems(rows):
    """The files that were not simply read."""
    return pick([row for row in rows["scan_files"] if row["path"]], "path", "outcome")
