#!/bin/sh
# Starts nothing: nohup and docker run appear here only as advice.
engine ping && exit 0

echo "The engine is down. Try: nohup engine daemon &"
cat <<'HELP'
Or, in a container: docker compose up
HELP
exit 1
