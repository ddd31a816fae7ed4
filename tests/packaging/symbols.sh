# The check of a library's symbols, for every target system.
# shellcheck shell=bash
set -euo pipefail
root=$PWD

stop() {
    echo "error: $*" >&2
    exit 1
}

# A static library also has its internal symbols, which must carry their prefix.
has_the_listed_symbols() {
    local symbols
    symbols=$("$root/tools/exported_symbols.sh" "$1")
    [[ $1 != *.a ]] || symbols=$(sed '/^sinew_internal_/d' <<<"$symbols")
    diff "$root/packaging/symbols.txt" - <<<"$symbols" ||
        stop "$1 has other symbols than the list; if that was meant, run tools/exported_symbols.sh --renew"
}
