#!/usr/bin/env bash
# Remakes docs/pictures/anatomy.jpg: a row for each plan, a column for each value. Needs build/sinew and ffmpeg.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cell=0
for row in humanoid:30,6 quadruped:62,8 bird:50,8 fish:60,10 serpent:40,18 blob:55,8 hexapod:55,22 arachnid:110,24; do
    printf '{ "sinew": 1, "extends": "%s" }\n' "${row%:*}" >"$work/creature.jsonc"
    for value in muscle=1 muscle=3 fat=3 gaunt=1 age=-1 age=1 posture=-1 posture=1; do
        build/sinew sheet "$work/creature.jsonc" --set "anatomy.$value" -o "$work/$((++cell)).png" \
            --angle "${row#*:}" --size 280 >/dev/null
    done
done
mkdir -p docs/pictures
ffmpeg -v error -y -start_number 1 -i "$work/%d.png" -vf tile=8x8 -frames:v 1 -pix_fmt yuvj420p -q:v 5 docs/pictures/anatomy.jpg
