#!/usr/bin/env bash
# HiveOS sources this after the manifest, to turn a flight sheet into a rig file.
#
# The sheet's fields go in as JSON, which is YAML too, so no character in them has a meaning. They go under a
# merge key, so that the keys in the sheet's extra settings override them.
(
    set -e
    umask 077
    {
        jq -nr --arg algorithm "${CUSTOM_ALGO:-}" --arg urls "${CUSTOM_URL:-}" --arg login "${CUSTOM_TEMPLATE:-}" \
            --arg password "${CUSTOM_PASS:-}" --arg log "$CUSTOM_LOG_BASENAME.log" '
            def given: with_entries(select(.value != ""));
            def no_variables: split("${") | join("$${");
            ($login | split(".")) as $parts
            | (if ($parts | length) > 1 then {user: ($parts[:-1] | join(".")), worker: $parts[-1]}
               else {user: $login} end) as $account
            | [$urls | splits("\\s+") | select(. != "") | if contains("://") then . else "stratum://" + . end]
            | {algorithm: $algorithm, pools: map({url: ., password: $password} + $account | given), log: {file: $log}}
            | "<<: " + (given | tojson | no_variables)'
        printf '%s\n' "${CUSTOM_USER_CONFIG:-}"
    } >"$CUSTOM_CONFIG_FILENAME"
)
