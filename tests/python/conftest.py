import pickle

import pytest
from filelock import FileLock

from support.builds import Build, build, copy_checkout


@pytest.fixture(scope="session")
def demo(tmp_path_factory) -> Build:
    """The demo, built once for all workers. Copy its project before changing anything."""
    root = tmp_path_factory.getbasetemp()
    shared = root.parent if root.name.startswith("popen-") else root
    with FileLock(shared / "demo.lock"):
        record = shared / "demo.pickle"
        if not record.exists():
            record.write_bytes(pickle.dumps(build(copy_checkout(shared / "demo"))))
        return pickle.loads(record.read_bytes())
