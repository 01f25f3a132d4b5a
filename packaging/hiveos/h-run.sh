#!/usr/bin/env bash
# HiveOS runs this to mine.
set -euo pipefail
cd "$(dirname "$0")"
# shellcheck source=packaging/hiveos/h-manifest.conf
. ./h-manifest.conf

# `miner stop` makes this file and types Ctrl-C. Adit then exits with 0, so HiveOS's loop comes round again, and
# only a second Ctrl-C ends it. An old file was left by a stop that was cut short, and must not keep the rig idle.
if [[ -n $(find "${MINER_STOP:-/run/hive/MINER_STOP}" -newermt '15 seconds ago' 2>/dev/null) ]]; then
    kill -INT 0
    exit
fi

# HiveOS gives these files to its login user and runs them as root, and Adit loads no other user's plugin.
chown -R "$EUID" bin lib
mkdir -p "$(dirname "$CUSTOM_LOG_BASENAME")"
# `miner log` shows the end of the recorded screen, which the live table would fill with its redraws.
export TERM=dumb
exec bin/adit mine -c "$CUSTOM_CONFIG_FILENAME" --api-bind "$CUSTOM_API_PORT"
