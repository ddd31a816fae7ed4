#!/usr/bin/env bash
# Usage: example_hashes.sh [PROGRAM [FLAG...]]     prints the SHA-256 of every example's GLB and manifest
#        example_hashes.sh --renew                 builds Sinew, and writes them to tests/data/examples.sha256
# EMULATOR may name a command that runs a PROGRAM made for another processor. With FEW=1, only a few examples are
# built, which between them use every stage.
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
program=${1:-build/sinew}
flags=("${@:2}")

# Only the bytes are in question here, so a failed check (status 1) is let through.
run() {
    ${EMULATOR:+"$EMULATOR"} "$program" "$@" "${flags[@]}" --force >"$out/log" 2>&1 ||
        (($? == 1)) || { cat "$out/log" >&2 && exit 1; }
}

for folder in examples examples/heads; do
    files=("$folder"/*.jsonc)
    [[ ! ${FEW:-} || $folder != examples ]] || files=(examples/{balls,minotaur,wolf,wyvern}.jsonc)
    ((${#files[@]})) || continue
    run build "${files[@]}" -o "$out/$folder/"
done
# One of them stands for a user's model too.
few=(--set motion.set=null --set motion.clips.idle=pant --set motion.clips.walk=walk_on_four)
run animate "$out/examples/wolf.glb" "${few[@]}" -o "$out/models/kept.glb"
run animate "$out/examples/wolf.glb" "${few[@]}" --rerig -o "$out/models/rerigged.glb"
cd "$out"
sha256sum examples/*.* examples/heads/*.* models/*
