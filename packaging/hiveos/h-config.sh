#!/usr/bin/env bash
# HiveOS sources this after the manifest, to turn a flight sheet into a rig file.
#
# The sheet's fields go in as JSON, which is YAML too, so no character in them has a meaning. They go under a
# merge key, so that the keys in the sheet's extra settings override them. A wallet template with a dot goes
# into the URL, escaped, where Adit tells a worker's name from the end of an e-mail address.
(
    set -e
    umask 077
    {
        jq -nr --arg algorithm "${CUSTOM_ALGO:-}" --arg urls "${CUSTOM_URL:-}" --arg login "${CUSTOM_TEMPLATE:-}" \
            --arg password "${CUSTOM_PASS:-}" --arg log "$CUSTOM_LOG_BASENAME.log" '
            def given: with_entries(select(.value != ""));
            def no_variables: split("${") | join("$${");
            def with_login:
                if $login == "" or (contains("://" + $login + "@") or (contains("@") and contains("://" + $login + ":"))) then {url: .}
                elif contains("@") or ($login | contains(".") | not) then {url: ., user: $login}
                else index("://") as $at | {url: (.[:$at + 3] + ($login | @uri) + "@" + .[$at + 3:])} end;
            [$urls | splits("\\s+") | select(. != "") | if contains("://") then . else "stratum://" + . end]
            | {algorithm: $algorithm, pools: map(with_login + {password: $password} | given), log: {file: $log}}
            | "<<: " + (given | tojson | no_variables)'
        printf '%s\n' "${CUSTOM_USER_CONFIG:-}"
    } >"$CUSTOM_CONFIG_FILENAME"
)
