#!/usr/bin/env bash
# Remakes docs/pictures/random.jpg: seeds 1 to 48, in order. Needs build/sinew and ffmpeg.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for seed in {1..48}; do
    build/sinew random --seed "$seed" >"$work/$seed.jsonc"
    build/sinew sheet "$work/$seed.jsonc" -o "$work/$seed.png" --texture 512 --angle 50,12 --size 300 >/dev/null
done
mkdir -p docs/pictures
ffmpeg -v error -y -start_number 1 -i "$work/%d.png" -vf tile=8x6 -frames:v 1 -pix_fmt yuvj420p -q:v 5 docs/pictures/random.jpg
