#compdef adit
# Asks the completion for bash, which is installed under the same prefix.

local script=${functions_source[_adit]:A:h:h:h}/bash-completion/completions/adit
local -a candidates
candidates=($(bash -c '. "$0" && _adit_candidates "$@"' $script ${~words[1]} "${(@)words[2,CURRENT]}" 2>/dev/null))
compadd -a candidates || _files
