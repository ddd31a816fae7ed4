#!/usr/bin/env bash
# Usage: autorig.sh [FIRST]
# Finds the skeletons of other makers' models, and of 100 random creatures, as they are and turned and rescaled.
set -euo pipefail
cd "$(dirname "$0")/../.."
cmake --build build --target sinew autorig_probe
rm -rf build/autorig

status=0
for way in "scale=1" "turn=0,180,0 scale=0.01" "turn=0,90,0 scale=100" "turn=90,0,0"; do
    read -ra options <<<"$way"
    echo "$way"
    tests/long/autorig.py artists "${options[@]}" || status=1
    tests/long/autorig.py random "${1:-1}" 100 "${options[@]}" || status=1
done
exit $status
