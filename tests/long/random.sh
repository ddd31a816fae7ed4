#!/usr/bin/env bash
# Usage: random.sh [FIRST]
# Builds 1,000 seeds in a row, with their plans' clips. At most two may fail a check or be refused, and none may crash.
# Where ../shared has the judge, it measures every build that passes.
set -euo pipefail
cd "$(dirname "$0")/../.."
first=${1:-1}
work=build/random
rm -rf $work
mkdir -p $work

try_seed() {
    local name=build/random/$1 status=0 judge=../shared/judge/judge
    build/sinew random --seed "$1" >"$name.jsonc"
    build/sinew build "$name.jsonc" -o "$name.glb" --threads 1 --set motion.set=null >"$name.log" 2>&1 || status=$?
    if ((status == 0)) && [[ -x $judge ]]; then
        $judge "$name.glb" >>"$name.log" 2>&1 || status=1
    fi
    echo "$1 $status"
}
export -f try_seed
# shellcheck disable=SC2016 # the inner shell expands it
seq "$first" $((first + 999)) | xargs -P "$(nproc)" -I{} bash -c 'try_seed "$1"' _ {} | sort -n >$work/statuses

passed=0 crashed=0
while read -r seed status; do
    if ((status == 0)); then
        passed=$((passed + 1))
    else
        echo "seed $seed: status $status; see $work/$seed.log"
        crashed=$((crashed + (status > 2)))
    fi
done <$work/statuses
echo "$passed of 1000 seeds from $first have no fault; $crashed crashed"
((passed >= 998 && crashed == 0))
