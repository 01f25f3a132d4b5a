#!/usr/bin/env bash
# HiveOS runs this to mine.
set -euo pipefail
cd "$(dirname "$0")"
# shellcheck source=packaging/hiveos/h-manifest.conf
. ./h-manifest.conf

# HiveOS gives these files to its login user and runs them as root, and Adit loads no other user's plugin.
chown -R "$EUID" bin lib
mkdir -p "$(dirname "$CUSTOM_LOG_BASENAME")"
exec bin/adit mine -c "$CUSTOM_CONFIG_FILENAME" --api-bind "$CUSTOM_API_PORT"
