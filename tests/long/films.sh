#!/usr/bin/env bash
# Draws the example shot file and one creature's own film whole. Each checks itself, and ffprobe checks the first.
set -euo pipefail
cd "$(dirname "$0")/../.."
out=build/long-films
build/sinew film examples/films/devlog.jsonc -o $out/devlog.mp4
build/sinew film examples/sack.jsonc -o $out/sack.mp4
found=$(ffprobe -v error -count_frames -show_entries stream=codec_name,width,height,nb_read_frames -of csv=p=0 $out/devlog.mp4)
[[ $found == h264,1280,720,1260 ]] || { echo "ffprobe found $found"; exit 1; }
