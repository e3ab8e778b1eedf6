#!/bin/sh
# Starts a throwaway copy for experiments.
export VODOU_STACK="${VODOU_STACK:-lab}"

nohup engine gateway --data "$(mktemp -d)" >lab.log 2>&1 &
