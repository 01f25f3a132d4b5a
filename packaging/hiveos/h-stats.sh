#!/usr/bin/env bash
# The HiveOS agent sources this, and reads khs and stats. They are 0 and null while the miner does not answer.
# The keys of a second algorithm end in 2, and so on. Each list has all cards, with 0 for another algorithm's.
# shellcheck disable=SC2034
read -r khs stats < <(
    folder=$(dirname "${BASH_SOURCE[0]}")
    # shellcheck source=packaging/hiveos/h-manifest.conf
    . "$folder/h-manifest.conf"
    address=$(cat "$folder/api-address" 2>/dev/null || echo "127.0.0.1:$CUSTOM_API_PORT")
    curl --silent --fail --globoff --max-time 5 --noproxy '*' "http://$address/api/v1/status" | jq -r '
        def from_hex: reduce (ascii_downcase | explode[]) as $c (0; . * 16 + $c - (if $c > 57 then 87 else 48 end));
        def whole: (. // 0) + 0.5 | floor;
        def figures($algorithm):
            .groups as $groups
            | [.devices[] | if $groups[.group].algorithm == $algorithm then . else {} end] as $cards
            | [$cards[] | (.hashrate // 0) / 1000] as $rates
            | {
                total_khs: ($rates | add // 0),
                hs: $rates,
                hs_units: "khs",
                temp: [.devices[].sensors.core_celsius | whole],
                fan: [.devices[].sensors.fan_percent | whole],
                ar: [([$cards[].shares.accepted] | add // 0), ([$cards[].shares.rejected] | add // 0)],
                algo: $algorithm,
                bus_numbers: [.devices[].pci | split(":")[1] | if . then from_hex else null end]
            };
        (reduce .groups[].algorithm as $name ([]; . + ([$name] - .))) as $algorithms
        | [{uptime: .uptime_seconds | floor, ver: .version}, figures($algorithms[0]),
            (range(1; $algorithms | length) as $n | figures($algorithms[$n]) | with_entries(.key += "\($n + 1)"))]
        | add
        | "\(.total_khs) \(tojson)"' | grep . || echo 0 null
)
