#!/usr/bin/env bash
# HiveOS sources this after the manifest, to turn a flight sheet into a rig file.
#
# The sheet's fields go in as JSON, which is YAML too, so no character in them has a meaning. They go under a
# merge key, so that the keys in the sheet's extra settings override them. A wallet template with a dot goes
# into the URL, escaped, where Adit tells a worker's name from the end of an e-mail address.
#
# A line of the extra settings that begins with a flag goes to a file beside the rig file, for h-run.sh. xargs
# splits it at spaces outside quotes, and expands nothing.
(
    set -e
    umask 077
    extra=$(tr -d '\r' <<<"${CUSTOM_USER_CONFIG:-}")
    flag_line='^[[:space:]]*--?[[:alpha:]]'
    sed -En "/$flag_line/p" <<<"$extra" | xargs --no-run-if-empty printf '%s\0' >"$CUSTOM_CONFIG_FILENAME.flags" || exit
    {
        jq -nr --arg algorithm "${CUSTOM_ALGO:-}" --arg urls "${CUSTOM_URL:-}" --arg login "${CUSTOM_TEMPLATE:-}" \
            --arg password "${CUSTOM_PASS:-}" --arg log "$CUSTOM_LOG_BASENAME.log" --arg port "${CUSTOM_API_PORT:-}" '
            def given: with_entries(select(.value != ""));
            def no_variables: split("${") | join("$${");
            def with_login:
                if $login == "" or (contains("://" + $login + "@") or (contains("@") and contains("://" + $login + ":"))) then {url: .}
                elif contains("@") or ($login | contains(".") | not) then {url: ., user: $login}
                else index("://") as $at | {url: (.[:$at + 3] + ($login | @uri) + "@" + .[$at + 3:])} end;
            [$urls | splits("\\s+") | select(. != "") | if contains("://") then . else "stratum://" + . end]
            | {algorithm: $algorithm, pools: map(with_login + {password: $password} | given),
                log: {file: $log}, api: ({bind: $port} | given)}
            | "<<: " + (given | tojson | no_variables)'
        sed -E "s/$flag_line.*//" <<<"$extra"
    } >"$CUSTOM_CONFIG_FILENAME"
)
