"""Run the tool that a prompt asks for.

This once returned {"lane": "hook_intent"} and ran under nohup. It now injects nothing.
"""

import subprocess


def run_intent(command: list[str]) -> int:
    return subprocess.run(command, check=False).returncode
