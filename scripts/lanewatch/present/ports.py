"""The port of a declared process, and whether anything on this machine listens to it."""

import os
import re
import socket
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from lanewatch.files.seeds import SeedRow

_LOOPBACK = ((socket.AF_INET, "127.0.0.1"), (socket.AF_INET6, "::1"))
_TIMEOUT_SECONDS = 0.5


class Port(NamedTuple):
    number: int | None  # None if what is written is no port.
    variable: str | None  # The environment variable that gave it, if one did.


def port_of(process: SeedRow) -> Port | None:
    """The variable that `port_env` names wins over `port`, if it is set."""
    variable = process["port_env"]
    if variable and (value := os.environ.get(variable, "").strip()):
        return Port(_number(value), variable)
    return Port(_number(process["port"]), None) if process["port"] else None


def listening(ports: Collection[int]) -> set[int]:
    """Those that accept a connection. Nothing is sent."""
    with ThreadPoolExecutor(max_workers=32) as pool:
        answers = pool.map(_accepts, ports)
        return {port for port, accepts in zip(ports, answers, strict=True) if accepts}


def _number(written: str) -> int | None:
    digits = re.fullmatch(r"([0-9]{1,5})(\.0+)?", written)
    return int(digits[1]) if digits and 0 < int(digits[1]) < 2**16 else None


def _accepts(port: int) -> bool:
    for family, address in _LOOPBACK:
        try:
            with socket.socket(family) as client:
                client.settimeout(_TIMEOUT_SECONDS)
                client.connect((address, port))
        except OSError:
            continue
        return True
    return False
