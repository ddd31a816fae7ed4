#!/usr/bin/env bash
# `sinew check` beside the outside judge: on every example, and on the Blender baseline, whose faults it must find.
set -euo pipefail
cd "$(dirname "$0")/../.."
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT

build/sinew build examples/*.jsonc -o "$out/"
baseline=../shared/peer/blender_ogre.py
if [[ -f $baseline ]] && command -v blender >/dev/null; then
    # Debian's Blender takes its Python from the PATH, and needs the system's.
    PATH=/usr/bin:$PATH blender -b --factory-startup --python-exit-code 1 -P $baseline -- "$out/baseline.glb" >/dev/null
    build/sinew check "$out/baseline.glb" 2>"$out/faults" || (($? == 1))
    grep "check piece.gap" "$out/faults"
    grep "check skin.sheet" "$out/faults"
else
    echo "skipped the baseline: it needs blender and $baseline"
fi
tools/compare_with_judge.py "$out"/*.glb
