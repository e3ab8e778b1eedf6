#!/bin/sh
# What an editor calls before each prompt.
export VODOU_STACK="${VODOU_STACK:-headless}"

engine ping || setsid -f engine daemon >daemon.log 2>&1
exec engine hook "$@"
