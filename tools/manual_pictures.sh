#!/usr/bin/env bash
# Draws the pictures of the examples and starters in docs/pictures again. Needs build/sinew and ffmpeg.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p docs/pictures/gallery

# save FIRST_PNG_OR_PATTERN COLUMNSxROWS NAME
save() {
    ffmpeg -v error -y -i "$1" -vf "tile=$2" -frames:v 1 -pix_fmt yuvj420p -q:v 4 "docs/pictures/$3.jpg"
}

draw() {
    build/sinew sheet "$1" -o "$2" "${@:3}" >/dev/null
}

build/sinew film examples/films/devlog.jsonc --stills -o "$work/film.mp4"
save "$work/film.line.png" 1x1 family

# pair NAME ANGLE_AT_REST FLAGS_OF_THE_SECOND_PICTURE...
pair() {
    draw "examples/$1.jsonc" "$work/$1.1.png" --size 400x360 --angle "$2"
    draw "examples/$1.jsonc" "$work/$1.2.png" --size 400x360 "${@:3}"
    save "$work/$1.%d.png" 2x1 "gallery/$1"
}
pair monster 25,6 --face --jaw 0.8 --angle 25
pair beast 30,6 --pose run@3 --angle 60
pair boy 25,6 --pose run@2 --angle 55
pair sack 35,12 --jaw 1 --angle 20,8
pair troll 35,6 --pose walk@2 --angle 70
pair centaur 45,8 --pose run@4 --angle 70
pair human 25,6 --pose run@1 --angle 65
pair wolf 50,8 --pose run@4 --angle 70
pair wyvern 50,8 --pose fly@5 --angle 35,20
pair spider 35,22 --pose attack@9 --angle 50,12
pair crab 20,18 --pose attack@10 --angle 15,8
pair serpent 35,12 --pose walk@4 --angle 45,30
pair frog 40,12 --pose walk@12 --angle 70
pair tiktaalik 40,25 --pose swim@6 --angle 60,30
pair shark 60,8 --jaw 1 --angle 30,-4
pair bat 35,10 --pose attack@6 --angle 50,10
pair kraken 35,10 --pose attack@6 --angle 60,10
pair minotaur 30,6 --pose attack@14 --angle 60
pair slime 25,10 --pose walk@8 --angle 55
pair kitten 30,10 --pose run@3 --angle 65
pair balls 45,8 --pose walk@3 --angle 70

cell=0
for picture in monster.1 minotaur.1 troll.1 wolf.1 wyvern.2 crab.1 kitten.1 slime.1; do
    cp "$work/$picture.png" "$work/front$((++cell)).png"
done
save "$work/front%d.png" 4x2 examples

cell=0
for plan in humanoid quadruped bird fish serpent hexapod arachnid blob; do
    build/sinew new "$work/$plan.jsonc" --plan $plan >/dev/null
    draw "$work/$plan.jsonc" "$work/starter$((++cell)).png" --size 400x360 --angle 45,10
done
save "$work/starter%d.png" 4x2 starters

for name in monster beast boy sack human; do
    clips=idle,walk,run,attack,hit,death
    [[ $name == sack ]] && clips=idle,walk,attack,hit,death
    draw "examples/$name.jsonc" "$work/strips.png" --clips "$clips" --frames 8 --cell 170
    save "$work/strips.png" 1x1 "${name}_clips"
done

draw examples/monster.jsonc "$work/strips.png" --set motion.set=game --frames 6 --columns 12 --cell 150
save "$work/strips.png" 1x1 monster_set

cell=0
for name in wolf troll; do
    build/sinew build "examples/$name.jsonc" -o "$work/$name.glb" >/dev/null
    build/sinew new "$work/$name.jsonc" --from "$work/$name.glb" --rerig >/dev/null
    draw "$work/$name.jsonc" "$work/found$((++cell)).png" --skeleton --cell 300 --columns 4
done
save "$work/found%d.png" 1x2 own_skeleton
