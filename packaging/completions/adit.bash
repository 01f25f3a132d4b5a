# shellcheck shell=bash
# Completes adit's commands, flags and algorithms from what the program's own --help says.

_adit_commands() {
    "$@" --help 2>/dev/null | sed -En '/^(Subcommands|SUBCOMMANDS):/,/^$/s/^  ([a-z-]+).*/\1/p'
}

# _adit_candidates PROGRAM WORD... prints what may stand for the last word; nothing where a file may.
_adit_candidates() {
    local command=("$1") word
    for word in "${@:2:$#-2}"; do
        [[ $word != help ]] || continue
        _adit_commands "${command[@]}" | grep -qFx -e "$word" || break
        command+=("$word")
    done
    # Flags without a command are those of `mine`.
    [[ ${#command[@]} -gt 1 || $2 != -* ]] || command+=(mine)
    if [[ ${*:$#-1:1} =~ ^(-a|--algo)$ ]]; then
        # Algorithms are in small letters, and tickers in capitals.
        local key=name
        [[ ${!#} != [[:upper:]]* ]] || key=ticker
        "$1" algorithms --json | grep -oE "\"$key\":\"([a-z0-9-]+|[A-Z0-9]+)\"" | cut -d '"' -f 4
    elif [[ ${!#} == -* ]]; then
        "${command[@]}" --help | sed -En 's/^ {2,10}((-[^ ,]+, *)*-[^ ]+).*/\1/p' | grep -oE -e '--[a-z-]+'
    else
        _adit_commands "${command[@]}"
    fi
}

_adit() {
    local candidate
    COMPREPLY=()
    while read -r candidate; do
        [[ $candidate != "${COMP_WORDS[COMP_CWORD]}"* ]] || COMPREPLY+=("$candidate")
    done < <(_adit_candidates "${COMP_WORDS[0]/#\~/$HOME}" "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}

complete -o default -F _adit adit
