#!/usr/bin/env bash
# Remakes docs/pictures/skins.jpg: the built-in skins, the patterns and the masks. Needs build/sinew and ffmpeg.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cells=0

# draw LABEL MEMBERS FLAG...
draw() {
    local name="$work/$((++cells))"
    echo "{ \"sinew\": 1, $2 }" >"$name.jsonc"
    build/sinew sheet "$name.jsonc" -o "$name.large.png" --size 640x520 "${@:3}" >/dev/null
    ffmpeg -nostdin -v error -i "$name.large.png" -vf "scale=320:260,drawtext=text=$1:x=8:y=8:fontsize=17:fontcolor=white" "$name.png"
}

for skin in meat hide scales chitin amphibian sleek bare stone jelly; do
    draw "$skin" "\"extends\": [\"quadruped\", \"lizard\", \"$skin\"], \"anatomy\": { \"muscle\": 1.6 }" --angle 55,12
done

grub='"budget": { "triangles": 2000, "texture": 512 }, "motion": { "clips": { "idle": "wheeze" } }, "spine": {
  "Hips":  { "length": 0.25, "radius": 0.1, "aim": [0, 0.5, 1] },
  "Chest": { "length": 0.2, "radius": 0.17, "end_radius": 0.2, "aim": [0, 0, 1] } }'
while read -r pattern keys; do
    draw "$pattern" "$grub, \"skin\": { \"colour\": [0.5, 0.4, 0.26], \"roughness\": 0.45, \"layers\": {
      \"a\": { \"pattern\": \"$pattern\", \"tint\": [0.3, 0.18, 0.15], $keys } } }" --angle 80,20
done <<'END'
plain "strength": 0.6
mottling "size": 0.12
veins "size": 0.14, "relief": 0.03
stripes "size": 0.09, "soft": 0.15
spots "size": 0.08, "soft": 0.15
scales "size": 0.06, "cover": 0.9, "relief": 0.08, "shade": 0.5
shingles "size": 0.07, "cover": 0.3, "relief": 0.1, "shade": 0.5
plates "size": 0.09, "cover": 0.9, "stretch": [1.6, 1, 1], "relief": 0.1, "shade": 0.5
warts "size": 0.05, "cover": 0.8, "relief": 0.25
wrinkles "size": 0.04, "cover": 0.6, "soft": 0.8, "relief": -0.2
scars "size": 0.25, "cover": 0.9, "relief": -0.02
grain "size": 0.01, "stretch": [1, 6, 1], "relief": 0.2
cracks "size": 0.15, "relief": -0.05
END

for mask in belly underside back hollow ridge joints tips extremities face trunk spine pieces lips eyes hem; do
    body='"extends": "humanoid", "anatomy": { "muscle": 1.8 }' view=(--angle '35,8')
    case $mask in
    belly | underside | back | trunk | spine | tips | extremities) body='"extends": "quadruped"' view=(--angle '65,4') ;;
    hollow | ridge | face | lips | eyes | pieces)
        body='"extends": "humanoid", "head": { "pieces": { "horn": { "toward": [0.5, 1, 0.6], "length": 0.09 } } }' view=(--face) ;;
    hem) body='"extends": "bird", "limbs": { "wing": { "membrane": { "feathers": 0 } } }' view=(--pose bind --angle '20,55') ;;
    esac
    draw "$mask" "$body" "${view[@]}" --set skin=null --set 'skin.colour=[0.5,0.5,0.5]' \
        --set "skin.layers.a={\"where\": \"$mask\", \"colour\": [0.7, 0.04, 0.01]}"
done

mkdir -p docs/pictures
ffmpeg -v error -y -start_number 1 -i "$work/%d.png" -vf tile=8x5 -frames:v 1 -pix_fmt yuvj420p -q:v 4 docs/pictures/skins.jpg
