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

flags=()
[[ ! -e $CUSTOM_CONFIG_FILENAME.flags ]] || mapfile -d '' flags <"$CUSTOM_CONFIG_FILENAME.flags"

# h-stats.sh must know if the extra settings have moved the API. A mistake in them is for `adit mine` to report.
address=$(bin/adit config check -c "$CUSTOM_CONFIG_FILENAME" "${flags[@]}" 2>/dev/null |
    sed -En '/^api:/,/^[^ ]/s/^  bind: "?([^"]*)"?$/\1/p') || true
rm -f api-address
if [[ -z $address ]]; then
    [[ " ${flags[*]}" == *" --api-bind"* ]] || flags+=(--api-bind "$CUSTOM_API_PORT")
elif [[ $address != "127.0.0.1:$CUSTOM_API_PORT" ]]; then
    sed -E 's/^0\.0\.0\.0:/127.0.0.1:/; s/^\[::\]:/[::1]:/' <<<"$address" >api-address
fi
exec bin/adit mine -c "$CUSTOM_CONFIG_FILENAME" "${flags[@]}"
