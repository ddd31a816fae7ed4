#!/usr/bin/env bash
# Plays the real clips in ../shared/clips on the examples, and has the judge measure each build:
# every humanoid walk on three creatures; each file's runs, attacks, hits and deaths on the Beast; the foxes' walks on
# the wolf; and the dragon's flight on the wyvern. Then every clip of three files, a file to a build, on the human and
# the Monster.
set -euo pipefail
cd "$(dirname "$0")/../.."
shared=../shared
if [[ ! -d $shared/clips ]]; then
    echo "skipped: $shared/clips is absent"
    exit 0
fi
work=build/clip_files
rm -rf $work
mkdir -p $work

walks=(ual.gltf#Walk_{,Formal_}Loop kaykit.glb#Walking_{A,B,C} man.fbx#Man_Walk cmu_{walk,max}.bvh cesiumman.glb)
others=(
    run={ual.gltf#{Jog_Fwd,Sprint}_Loop,kaykit.glb#Running_{A,B},mannequiny.glb#run,man.fbx#Man_Run,cmu_run.bvh}
    attack={ual.gltf#{Punch_Jab,Punch_Cross,Sword_Attack},mannequiny.glb#fight_{punch,kick},cmu_punch.bvh}
    attack={kaykit.glb#{Unarmed_Melee_Attack_Punch_A,{1H,2H}_Melee_Attack_Chop},man.fbx#Man_{Punch,SwordSlash}}
    hit={ual.gltf#Hit_{Chest,Head},kaykit.glb#Hit_{A,B}}
    death={ual.gltf#Death01,kaykit.glb#Death_{A,B},man.fbx#Man_Death}
)

played=0 failed=0
build_and_judge() {
    local title=$1 out=$2
    shift 2
    played=$((played + 1))
    if ! { build/sinew build "$@" -o "$out" && "$shared/judge/judge" "$out"; } > "$out.log" 2>&1; then
        failed=$((failed + 1))
        echo "$title:"
        cat "$out.log"
    fi
}

play() {
    local creature=$1 name=${2%%=*} source=${2#*=}
    build_and_judge "$creature, $2" "$work/$creature-${source//[#. ]/-}.glb" "examples/$creature.jsonc" \
        --clip "$name=$shared/clips/$source"
}

for creature in boy beast monster; do
    for source in "${walks[@]}"; do play $creature "walk=$source"; done
done
for choice in "${others[@]}"; do play beast "$choice"; done
for source in {fox,m2m_fox}.glb#Walk; do play wolf "walk=$source"; done
play wyvern "fly=m2m_dragon.glb#Fly Flap"

play_all() {
    local creature=$1 file=$2 clips=() number
    local out=$work/$creature-all-${file##*/}.glb
    for ((number = $(build/sinew clips "$shared/$file" | sed -n '1s/.*, \([0-9]*\) clips*$/\1/p'); number-- > 0; )); do
        clips+=(--clip "c$number=$shared/$file#$number")
    done
    build_and_judge "$creature, all of $file" "$out" "examples/$creature.jsonc" "${clips[@]}"
}

for creature in human monster; do
    for file in clips/{ual.gltf,kaykit.glb} cases/skeletons/man.glb; do play_all $creature "$file"; done
done
echo "$((played - failed)) of $played builds have no fault"
((failed == 0))
