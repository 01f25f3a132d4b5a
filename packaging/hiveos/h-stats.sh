#!/usr/bin/env bash
# The HiveOS agent sources this, and reads khs and stats. They are 0 and null while the miner does not answer.
# shellcheck disable=SC2034
read -r khs stats < <(
    # shellcheck source=packaging/hiveos/h-manifest.conf
    . "$(dirname "${BASH_SOURCE[0]}")/h-manifest.conf"
    curl --silent --fail --max-time 5 --noproxy '*' "http://127.0.0.1:$CUSTOM_API_PORT/api/v1/status" | jq -r '
        def from_hex: reduce (ascii_downcase | explode[]) as $c (0; . * 16 + $c - (if $c > 57 then 87 else 48 end));
        def whole: (. // 0) + 0.5 | floor;
        {
            hs: [.devices[] | (.hashrate // 0) / 1000],
            hs_units: "khs",
            temp: [.devices[].sensors.core_celsius | whole],
            fan: [.devices[].sensors.fan_percent | whole],
            uptime: .uptime_seconds | floor,
            ar: [([.devices[].shares.accepted] | add // 0), ([.devices[].shares.rejected] | add // 0)],
            algo: .groups[0].algorithm,
            ver: .version,
            bus_numbers: [.devices[].pci | split(":")[1] | if . then from_hex else null end]
        }
        | "\(.hs | add // 0) \(tojson)"' | grep . || echo 0 null
)
