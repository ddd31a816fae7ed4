#!/usr/bin/env bash
# Usage: example_hashes.sh [PROGRAM [FLAG...]]     prints the SHA-256 of every example's GLB and manifest
#        example_hashes.sh --renew                 builds Sinew, and writes them to tests/data/examples.sha256
# EMULATOR may name a command that runs a PROGRAM made for another processor.
set -euo pipefail
shopt -s nullglob
cd "$(dirname "$0")/.."
export LC_ALL=C

if [[ ${1:-} == --renew ]]; then
    make
    hashes=$(tools/example_hashes.sh)
    echo "$hashes" >tests/data/examples.sha256
    exit
fi

out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT
for folder in examples examples/heads; do
    files=("$folder"/*.jsonc)
    ((${#files[@]})) || continue
    # Only the bytes are in question here, so a failed check (status 1) is let through.
    ${EMULATOR:+"$EMULATOR"} "${1:-build/sinew}" build "${files[@]}" "${@:2}" --force -o "$out/$folder/" >"$out/log" 2>&1 ||
        (($? == 1)) || { cat "$out/log" >&2 && exit 1; }
done
cd "$out"
sha256sum examples/*.* examples/heads/*.*
