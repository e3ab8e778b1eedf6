#!/bin/sh
# Starts the tool container.
export VODOU_STACK="${VODOU_STACK:-docker}"

docker compose up --detach
