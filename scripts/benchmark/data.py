"""Generate each input once, and give the parts copies that they may change."""

import os
import shutil
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple


class Data(NamedTuple):
    name: str
    write: Callable[[Path], object]
    """It fills a new folder. It must be one that can be pickled."""

    def under(self, root: Path) -> Path:
        folder, draft = root / self.name, root / f"{self.name}.draft"
        if not folder.exists():
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir(parents=True)
            self.write(draft)
            draft.rename(folder)
        return folder

    def copy(self, root: Path, to: Path) -> Path:
        """The copy is read once, so that the first build finds it in the file cache too."""
        shutil.copytree(self.under(root), to)
        os.sync()  # Or it would be written to the disk while that build is timed.
        for path in filter(Path.is_file, to.rglob("*")):
            with path.open("rb") as file:
                while file.read(1 << 20):
                    pass
        return to


def generate_all(inputs: Iterable[Data], root: Path) -> None:
    """On every core. What fails here is tried again, and reported, by the part that needs it."""
    with ProcessPoolExecutor() as pool:
        for data in {data.name: data for data in inputs}.values():
            pool.submit(data.under, root)
