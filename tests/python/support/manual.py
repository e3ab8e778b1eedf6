"""The pages of the manual, and the code in them."""

import os
import re

from support.builds import BIN, CHECKOUT

DOCS = CHECKOUT / "docs"
ON_PATH = {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}", "DBT_USE_COLORS": "false"}


def page(name):
    return (DOCS / f"{name}.md").read_text(encoding="utf-8")


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", page(name), re.DOTALL)
