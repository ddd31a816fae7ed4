#!/usr/bin/env bash
# Usage: test_release.sh PROGRAM RELEASE_FOLDER
# What users stored with a release opens whole, and every name that its manual showed is still there.
set -euo pipefail
PATH=$(dirname "$(realpath "$1")"):$PATH
library=$(realpath "$(dirname "$0")/../library")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -r "$2/." "$work"
cd "$work"

failed() {
    echo "FAILED: $*" >&2
    exit 1
}

while read -r function; do
    grep -q "\b$function(" caller.c || failed "the released caller does not call $function"
done < <(grep -oP '^\w.*?\K\bsinew_[a-z_]+(?=\([^*])' sinew.h)

{
    sinew keys | awk '/^## / { table = substr($0, 4) } /^\| `/ { split($0, parts, "`"); print "key " table ": " parts[2] }'
    for command in $(sinew --help | awk '/^  [a-z]/ { print $1 }'); do
        echo "command $command"
        sinew "$command" --help | awk -v command="$command" '/^  -/ { print "flag " command " " $1 }'
    done
    find "$library" -name '*.jsonc' -printf 'built-in %P\n' | sed 's/\.jsonc$//'
} >names.now
! grep -vxFf names.now names.txt || failed "those released names are gone"

sinew check built/*.glb >/dev/null
sinew sheet built/imp.glb --rows views --cell 64 -o imp.png
sinew film files/shots.jsonc --stills -o shots.mp4
[[ -s shots.pair.png && -s shots.line.png && -s shots.recorded.png ]] || failed "a still of the shot file is missing"

# A released manifest is read for comparison, and this release's has every key of it.
status=0
sinew verify files/imp.jsonc --texture 64 --against built >said || status=$?
((status <= 1)) || failed "verify gave the status $status"
! grep 'cannot be read' said || failed "verify cannot read the released outputs"
keys_of() {
    grep -oP '"\K[a-z_0-9]+(?=":)' "$1" | sort -u
}
keys_of built/imp.manifest.json >keys.released

# Released outputs are known as Sinew's own, and are replaced without --force.
sinew build files/{imp,head,body,hound,fowl,worm,drawn}.jsonc -o built/
! keys_of built/imp.manifest.json | comm -13 - keys.released | grep . || failed "the manifest lost those keys"
grep -q '"name": *"hail"' built/imp.manifest.json || failed "the clip file's event is lost"
echo "all passed"
