#!/usr/bin/env bash
# Usage: game_set.sh [FIRST]
# Builds every example and starter, 200 seeds and 200 drawn trees with the game set. All of the first two must pass,
# and 98 % of each of the others. The judge, where ../shared has it, takes most of a minute for each, so it measures
# the examples, the starters and one in twenty of the rest.
set -euo pipefail
cd "$(dirname "$0")/../.."
first=${1:-1}
work=build/game_set
rm -rf $work
mkdir -p $work/{own,seeds,trees}

cp examples/*.jsonc $work/own/
cp -r examples/family $work/own/
for plan in library/starters/*.jsonc; do
    plan=$(basename "$plan" .jsonc)
    build/sinew new "$work/own/starter_$plan.jsonc" --plan "$plan" >/dev/null
done
for seed in $(seq "$first" $((first + 199))); do
    build/sinew random --seed "$seed" >"$work/seeds/$seed.jsonc"
    python3 tests/long/drawn.py write "$seed" "$work/trees/$seed.jsonc"
done

# sweep FOLDER LEAST_PERCENT JUDGE_ONE_IN
sweep() {
    local status=0 files=("$work/$1"/*.jsonc) built judged=() i
    build/sinew build "${files[@]}" -o "$work/$1/" --set motion.set=game 2>"$work/$1.log" >/dev/null || status=$?
    built=("$work/$1"/*.glb)
    echo "$1: ${#built[@]} of ${#files[@]} build; see $work/$1.log"
    ((status <= 2 && 100 * ${#built[@]} >= $2 * ${#files[@]}))
    for ((i = 0; i < ${#built[@]}; i += $3)); do
        judged+=("${built[i]}")
    done
    if [[ -x ../shared/judge/judge ]]; then
        printf '%s\0' "${judged[@]}" | xargs -0 -n 1 -P "$(nproc)" ../shared/judge/judge
    fi
}
sweep own 100 1
sweep seeds 98 20
sweep trees 98 20
