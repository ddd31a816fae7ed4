#!/usr/bin/env bash
# Usage: sample_films.sh [SEED [PLAN]]
# Films the samples as out/sample_*.mp4, and draws a strip of each as docs/pictures/sample_*.jpg. Run `make` first.
set -euo pipefail
cd "$(dirname "$0")/.."

cmake --build build --target sinew sample_slope sample_shore sample_fight >/dev/null
mkdir -p out
build/sample_slope out/sample_slope "${1:-3}" "${2:-quadruped}"
build/sample_shore out/sample_shore examples/tiktaalik.jsonc
build/sample_fight out/sample_fight

for name in sample_slope sample_shore sample_fight; do
    build/sinew film "out/$name.json" -o "out/$name.mp4"
    frames=$(ffprobe -v error -show_entries stream=nb_frames -of csv=p=0 "out/$name.mp4")
    ffmpeg -loglevel error -y -i "out/$name.mp4" -frames:v 1 -q:v 4 \
        -vf "select='eq(mod(n,$((frames / 12))),$((frames / 24)))',crop=1280:636:0:0,scale=400:-1,tile=4x3" \
        "docs/pictures/$name.jpg"
done
