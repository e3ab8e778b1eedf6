"""The demo: a seeded, synthetic Vodou install that is healthy but for one old incident."""

import hashlib
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from filelock import FileLock

from lanewatch.demo.captures import capture_tables
from lanewatch.demo.clock import AS_OF
from lanewatch.demo.schema import Stores, create_stores, fill
from lanewatch.demo.turns import turn_tables
from lanewatch.errors import LanewatchError

__all__ = ["AS_OF", "ensure_demo"]

SEED = 20260830
STAMP = ".synthetic"


def ensure_demo(root: Path) -> Stores:
    """Write the demo's stores under `root`, unless this generator has already done so."""
    stores, stamp, version = Stores.under(root), root / STAMP, _generator_version()
    try:
        if not _is_current(stores, stamp, version):
            _refuse_foreign(stores, stamp)
            root.mkdir(parents=True, exist_ok=True)
            with FileLock(root / f"{STAMP}.lock"):
                if not _is_current(stores, stamp, version):
                    # An empty stamp marks the folder as the demo's, and as unfinished.
                    stamp.write_bytes(b"")
                    _replace(stores, root)
                    stamp.write_bytes(version)
    except OSError as error:
        raise LanewatchError(
            f"The demo cannot be written to {root}: {error.strerror}. Make that folder writable."
        ) from error
    return stores


def _generator_version() -> bytes:
    sources = sorted(Path(__file__).parent.glob("*.py"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in sources)).hexdigest().encode()


def _is_current(stores: Stores, stamp: Path, version: bytes) -> bool:
    return all(file.is_file() for file in (stamp, *stores)) and stamp.read_bytes() == version


def _refuse_foreign(stores: Stores, stamp: Path) -> None:
    for store in stores:
        if store.exists() and not stamp.exists():
            raise LanewatchError(
                f"{store} is not the demo's, so it is left alone. Give the demo its own folder."
            )


def _replace(stores: Stores, root: Path) -> None:
    """Build beside the stores and rename, so that no reader meets half of one."""
    with TemporaryDirectory(dir=root, prefix=".draft-") as folder:
        drafts = create_stores(Path(folder))
        fill(drafts, turn_tables(Random(SEED)))
        fill(drafts, capture_tables(Random(SEED)))
        for draft, store in zip(drafts, stores, strict=True):
            store.parent.mkdir(parents=True, exist_ok=True)
            for ending in ("-wal", "-shm"):
                Path(f"{store}{ending}").unlink(missing_ok=True)
            draft.replace(store)
