#!/usr/bin/env bash
# Remakes docs/pictures/drawn.jpg: trees 1 to 24 of tests/long/drawn.py, in order. Needs build/sinew and ffmpeg.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for seed in {1..24}; do
    python3 tests/long/drawn.py write "$seed" "$work/$seed.jsonc"
    build/sinew sheet "$work/$seed.jsonc" -o "$work/$seed.png" --texture 512 --angle 50,12 --size 300 >/dev/null
done
ffmpeg -v error -y -start_number 1 -i "$work/%d.png" -vf tile=6x4 -frames:v 1 -pix_fmt yuvj420p -q:v 5 docs/pictures/drawn.jpg
