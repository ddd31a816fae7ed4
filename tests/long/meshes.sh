#!/usr/bin/env bash
# Gives each model in ../shared/meshes the game set, and those with a rig a new one too. The outside judge then measures
# them all, and all but two of each batch must have no fault.
set -euo pipefail
cd "$(dirname "$0")/../.."
work=build/meshes
if [[ ! -d ../shared/meshes ]]; then
    echo "skipped: ../shared/meshes is absent"
    exit 0
fi
rm -rf $work

# batch FOLDER MODELS_AND_FLAGS...
batch() {
    local out=$work/$1 status=0 built sound
    mkdir -p "$out"
    build/sinew animate "${@:2}" -o "$out/" --force 2>"$out.log" >/dev/null || status=$?
    ((status <= 1))
    built=("$out"/*.glb)
    printf '%s\0' "${built[@]}" | xargs -0 -n 1 -P "$(nproc)" ../shared/judge/judge --own-mesh >"$out.txt" || true
    grep -E 'FAULT|faults$' "$out.txt"
    sound=$(grep -c ': 0 faults$' "$out.txt")
    echo "$1: $sound of ${#built[@]} have no fault"
    ((sound + 2 >= ${#built[@]}))
}

models=(../shared/meshes/*.{glb,obj})
batch as_they_are "${models[@]}"
mapfile -t rigged < <(printf '%s\n' "${models[@]}" | grep -v unrigged)
batch rigged_anew "${rigged[@]}" --rerig
