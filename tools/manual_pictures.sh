#!/usr/bin/env bash
# Draws the pictures of the examples in docs/pictures again. Needs build/sinew and ImageMagick.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p docs/pictures

build/sinew film examples/films/devlog.jsonc --stills -o "$work/film.mp4"
convert "$work/film.line.png" -quality 90 docs/pictures/family.jpg

portraits=()
portrait() {
    portraits+=("$work/$1.png")
    build/sinew sheet "examples/$1.jsonc" --size 400x340 -o "$work/$1.png" "${@:2}"
}
portrait monster --face --jaw 0.8 --angle 25
portrait wolf --pose trot@3 --angle 55
portrait wyvern --pose fly@5 --angle 35,20
portrait spider --angle 35,22
portrait serpent --angle 35,15
portrait tiktaalik --angle 40,25
portrait balls --angle 45
portrait human --pose walk@2 --angle 35
montage "${portraits[@]}" -tile 4x -geometry +1+1 -background black -quality 86 docs/pictures/examples.jpg

for name in monster beast boy sack human; do
    clips=idle,walk,run,attack,hit,death
    [[ $name == sack ]] && clips=idle,walk,attack,hit,death
    build/sinew sheet "examples/$name.jsonc" --clips "$clips" --frames 8 --cell 170 -o "$work/strips.png"
    convert "$work/strips.png" -quality 80 "docs/pictures/${name}_clips.jpg"
done
