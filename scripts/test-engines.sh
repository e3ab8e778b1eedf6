#!/bin/sh
# Runs tests/engines on a real PostgreSQL and a real Spark. On Debian and its kin it first installs
# the server and Java, if they are missing.
# Usage: scripts/test-engines.sh PYTHON [pytest options]
set -eu

fail() {
    echo "test-engines: $*" >&2
    exit 2
}

has_postgres() {
    for folder in "$(pg_config --bindir 2>/dev/null)" /usr/lib/postgresql/*/bin; do
        [ -x "$folder/initdb" ] && return 0
    done
    return 1
}

as_root() {
    if [ "$(id -u)" -eq 0 ]; then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        fail "installing$missing needs root, and there is no sudo. Install that, then run this again."
    fi
}

[ $# -ge 1 ] || fail "name the Python to test with, as in: $0 .venv/bin/python"
python=$1
shift
"$python" -c 'import importlib.metadata as m; [m.version(p) for p in ("dbt-postgres", "dbt-spark", "pyspark")]' 2>/dev/null ||
    fail "$python lacks the engines' adapters. Run: $python -m pip install -e '.[postgres,spark]'"

missing=
has_postgres || missing="$missing postgresql"
"${JAVA_HOME:+$JAVA_HOME/bin/}java" -version >/dev/null 2>&1 || missing="$missing default-jre-headless"

if [ -n "$missing" ]; then
    command -v apt-get >/dev/null ||
        fail "missing:$missing. Put PostgreSQL 15 or later (with pg_config) and Java 17 or later on PATH."
    as_root apt-get update
    # shellcheck disable=SC2086
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends $missing
fi

exec "$python" -m pytest --verbose "$(dirname "$0")/../tests/engines" "$@"
