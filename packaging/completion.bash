# Bash completion for sinew. It reads the commands and flags from the program's own help, so it is never out of date.
# shellcheck shell=bash
_sinew() {
    local program=${1/#\~/$HOME} word=$2 before=$3 command=${COMP_WORDS[1]} choices
    # Bash splits --plan=bird into three words.
    [[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD - 2]}
    [[ $word != = ]] || word=
    if ((COMP_CWORD == 1)) || [[ $command == help ]]; then
        choices="$("$program" --help 2>/dev/null | sed -nE 's/^  ([a-z]+) .*/\1/p') --help --version"
    elif [[ $before == --plan ]]; then
        choices=$("$program" random --seed 1 --plan '?' 2>&1 | sed -n 's/.*one of: //p' | tr -d ,)
    elif [[ $word == -* ]]; then
        choices="$("$program" "$command" --help 2>/dev/null | sed -nE 's/^  (-[-a-z]+).*/\1/p') --help"
    fi
    # With no choices, bash offers file names.
    mapfile -t COMPREPLY < <(compgen -W "${choices:-}" -- "$word")
}
complete -o default -F _sinew sinew
