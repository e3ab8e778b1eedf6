#!/bin/sh
# Starts the engine and the web gateway.
export VODOU_STACK="${VODOU_STACK:-web}"

nohup engine daemon >daemon.log 2>&1 &
nohup engine gateway >gateway.log 2>&1 &
