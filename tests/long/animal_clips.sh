#!/usr/bin/env bash
# Plays real animals' clips from ../shared on creatures of their kind, several to a build, and has the judge measure each
# build.
set -euo pipefail
cd "$(dirname "$0")/../.."
shared=../shared
if [[ ! -d $shared/meshes ]]; then
    echo "skipped: $shared/meshes is absent"
    exit 0
fi
work=build/animal_clips
rm -rf $work
mkdir -p $work
for plan in bird hexapod; do build/sinew new $work/$plan.jsonc --plan $plan > /dev/null; done

played=0 clips=0 failed=0
# play CREATURE FILE [NAME=]CLIP...: a clip with no name gets one of its own.
play() {
    local creature=$1 file=$2 flags=() clip
    local out=$work/$creature-${file##*/}.glb source=examples/$creature.jsonc
    [[ -f $source ]] || source=$work/$creature.jsonc
    shift 2
    for clip in "$@"; do
        clips=$((clips + 1))
        [[ $clip == *=* ]] || clip=extra$clips=$clip
        flags+=(--clip "${clip%%=*}=$shared/$file#${clip#*=}")
    done
    played=$((played + 1))
    if ! { build/sinew build "$source" "${flags[@]}" -o "$out" && "$shared/judge/judge" "$out"; } > "$out.log" 2>&1; then
        failed=$((failed + 1))
        echo "$creature, $file:"
        cat "$out.log"
    fi
}

horse=(walk=Walk run=Run idle=Idle death=Death Trot Rear Kick Eating Turn_Left)
play wolf meshes/m2m_horse.glb "${horse[@]}" Sleep lay_to_idle
play centaur meshes/m2m_horse.glb "${horse[@]}"
play wolf meshes/quat_wolf.glb walk=Walk run=Gallop attack=Attack death=Death hit=Idle_HitReact_Left Eating Gallop_Jump
play wolf clips/m2m_fox.glb walk=Walk run=Run idle=Idle attack=Bite death=Death Sit Jump Sneak Howl Fetch
play wolf clips/fox.glb walk=Walk run=Run Survey
play wolf meshes/griffin.glb Action
play wolf cases/skeletons/dog_flat_rest.bvh walk=0
play wolf cases/skeletons/forelegs_named_legs.glb walk=0
play centaur cases/skeletons/dog_standing_rest.bvh walk=0
play centaur cases/skeletons/quick_trot.glb run=0
play spider cases/skeletons/eight_legs.glb walk=0
play spider meshes/m2m_spider.glb walk=Walk idle=Idle attack=Attack death=Death Bite Jump
play crab meshes/crab.glb dance
play hexapod meshes/m2m_spider.glb walk=Walk attack=Attack
play serpent meshes/m2m_snake.glb "walk=Side winding" idle=Idle attack=Bite hit=Hit death=Death Coiled Dance
play shark meshes/m2m_shark.glb "swim=Swim Horizontal" idle=Idle attack=Bite hit=Hit "death=Dead Floating"
play bird clips/m2m_bird.glb walk=Walk idle=Idle fly=Flap Glide
play wyvern clips/m2m_dragon.glb walk=Walk idle=Idle "fly=Fly Flap" "Fly Glide"
echo "$((played - failed)) of $played builds, with $clips clips, have no fault"
((failed == 0))
