#!/usr/bin/env bash
# Draws the pictures of docs/tutorial.md again, from the file that it prints. Needs what CI's step `engines` installs.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

sed -n '/^\/\/ goblin.jsonc$/,/^}$/p' docs/tutorial.md >"$work/goblin.jsonc"
build/sinew build "$work/goblin.jsonc" -o "$work/"
for angle in 25 90 150; do
    build/sinew sheet "$work/goblin.glb" --pose idle --angle $angle,8 --size 440x520 -o "$work/view_$angle.png"
done
ffmpeg -v error -y -i "$work/view_25.png" -i "$work/view_90.png" -i "$work/view_150.png" -filter_complex hstack=3 \
    -q:v 3 docs/pictures/tutorial_goblin.jpg

cp examples/engines/three/* "$work"
ln -s "$PWD/tools/node_modules" "$work"
echo "[{\"name\": \"goblin\", \"seconds\": 0, \"picture\": \"$work/three.png\"}]" >"$work/request.json"
node tests/engines/probe_three.mjs "$work"
ffmpeg -v error -y -i "$work/three.png" -q:v 3 docs/pictures/tutorial_three.jpg
