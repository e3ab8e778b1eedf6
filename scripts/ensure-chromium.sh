#!/bin/sh
# The report is tested in a real browser. Install Debian's if this machine has none.
set -eu

if [ -n "${LANEWATCH_CHROMIUM:-}" ] || command -v chromium >/dev/null; then
    exit 0
fi
if ! command -v apt-get >/dev/null; then
    echo "The tests need Chromium. Put it on PATH, or set LANEWATCH_CHROMIUM to its path." >&2
    exit 1
fi
as_root=$([ "$(id -u)" -eq 0 ] || echo sudo)
$as_root apt-get update -qq
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium
