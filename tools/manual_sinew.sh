#!/usr/bin/env bash
# The `sinew` that check_manual.py gives a page: $SINEW_PROGRAM, with the two commands that run long cut short.
set -euo pipefail

case ${1:-} in
view)
    coproc editor { exec "$SINEW_PROGRAM" "$@" --port 0; }
    started=$!
    read -r said <&"${editor[0]}"
    kill "$started"
    wait "$started"
    [[ $said == *http://127.0.0.1:* ]]
    ;;
film) exec "$SINEW_PROGRAM" "$@" --list ;;
*) exec "$SINEW_PROGRAM" "$@" ;;
esac
