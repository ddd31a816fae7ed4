#!/usr/bin/env bash
# Usage: test_batch.sh PROGRAM
# Many files at once: their order and bytes, the progress bar, and depfiles under the real Make and Ninja.
set -euo pipefail
PATH=$(dirname "$(realpath "$1")"):$PATH
manual=$(realpath "$(dirname "$0")/../docs/commands.md")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset MAKEFLAGS MAKELEVEL

failed() {
    echo "FAILED: $*" >&2
    exit 1
}

# shellcheck disable=SC2016 # the dollar is part of the name
parent='kin #1 $x é.jsonc'
mkdir creatures
echo '{"sinew": 1, "extends": "blob", "budget": {"triangles": 1500, "texture": 256}}' >"creatures/$parent"
echo "{\"sinew\": 1, \"extends\": \"$parent\"}" >creatures/goblin.jsonc

names=()
for seed in $(seq 20); do
    echo "{\"sinew\": 1, \"extends\": \"creatures/goblin.jsonc\", \"seed\": $seed}" >"c$seed.jsonc"
    names+=("c$seed.jsonc")
done
echo '{"sinew": 1, "heigth": 2}' >c7.jsonc
for threads in 1 2; do
    status=0
    sinew build "${names[@]}" --draft --threads $threads -o out/ >"said$threads" 2>&1 || status=$?
    ((status == 2)) || failed "a bad file in a batch gave the status $status"
    mv out "out$threads"
done
diff -r out1 out2
diff said1 said2
[[ $(grep -c '^wrote' said2) == 19 ]] || failed "a bad file stopped the others"
! grep -q 'of 20 files' said2 || failed "the bar was drawn into a pipe"
script -qc "sinew build ${names[*]} --draft -o out/" /dev/null </dev/null >watched || true
grep -q '\[#\+\.\+\] [0-9]* of 20 files' watched || failed "a terminal got no bar"

# The rules are the manual's own.
snippet() {
    sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/!p}" "$manual"
}
snippet make >Makefile
snippet ninja >build.ninja

# follows TOOL TARGET SOURCE
follows() {
    rm -rf out
    find creatures -type f -exec touch -d '1 minute ago' {} +
    $1 "$2" | grep wrote >/dev/null || failed "$1 did not build $2"
    ! $1 "$2" | grep wrote || failed "$1 built $2 again with nothing changed"
    touch -d '1 minute' "creatures/$3"
    $1 "$2" 2>/dev/null | grep wrote >/dev/null || failed "$1 missed a change to $3"
}
quoted="bob's & co?.jsonc"
cp creatures/goblin.jsonc "creatures/$quoted"
echo "{\"sinew\": 1, \"extends\": \"$quoted\"}" >creatures/heir.jsonc
echo "build out/heir.glb: sinew creatures/heir.jsonc" >>build.ninja
echo "build out/bob's.glb: sinew creatures/${quoted// /$ }" >>build.ninja
for tool in make ninja; do
    follows $tool out/goblin.glb "$parent"
    follows $tool out/heir.glb "$quoted"
done
follows ninja "out/bob's.glb" "$parent"

cp "creatures/$parent" 'creatures/a;b.jsonc'
echo '{"sinew": 1, "extends": "a;b.jsonc"}' >creatures/sly.jsonc
! sinew build creatures/sly.jsonc --draft --depfile sly.d 2>said || failed "a semicolon went into a depfile"
grep -q 'rename it' said || failed "the refusal did not say why"
[[ ! -e sly.d && ! -e sly.glb ]] || failed "the refusal left files"
! sinew build c1.jsonc --draft --depfile creatures/goblin.jsonc 2>said || failed "a depfile replaced an input"
grep -q extends creatures/goblin.jsonc
echo '{"sinew": 1, "extends": "blob"}' >stranger.jsonc
echo '{"sinew": 1, "extends": "creatures/goblin.jsonc", "heigth": 2}' >broken.jsonc
for reader in c1.jsonc broken.jsonc; do
    ! sinew build stranger.jsonc $reader --draft --depfile creatures/goblin.jsonc 2>said || failed "$reader passed"
    grep -q extends creatures/goblin.jsonc || failed "another file's rule replaced what $reader reads"
    grep -q 'depfile would replace' said || failed "the refusal did not say why"
done
echo "all passed"
