#!/bin/sh
# Starts the single-page app.
export VODOU_STACK="${VODOU_STACK:-one}"

pm2 start engine --name vodou-one -- one
