#!/usr/bin/env bash
# Shows that tools/check_manual.py passes a sound block of each kind, and fails a faulty one.
set -euo pipefail
cd "$(dirname "$0")/.."
page=$(mktemp)
trap 'rm -f "$page"' EXIT

# gives WORDS FENCE TEXT
gives() {
    local output status=0 fence='```'
    printf '\n%s\n' "$fence$2"$'\n'"$3"$'\n'"$fence" >"$page"
    output=$(tools/check_manual.py "$page") || status=$?
    [[ "$status $output" == '0 '*' 0 failed'* || "$status $output" == '1 '*':2: error: '* ]]
    [[ $output == *"$1"* ]] || { echo "$2 '$3' gave '$output', not '$1'" && exit 1; }
}

gives '1 passed' sh 'sinew --version'
gives 'no flag' sh $'sinew build examples/sack.jsonc --quick\ntrue'
gives '1 failed' sh 'sinew view absent.jsonc --head'
gives '1 skipped' 'sh skip' false
gives 'unknown word' 'sh skp' true
gives '1 passed' 'jsonc over=blob' '"height": 2'
gives hieght jsonc '"hieght": 2'
gives gurth 'jsonc at=limbs.arm' '"gurth": 2'
gives framse 'jsonc at=motion.clips.wave' '{ "sinew": 1, "framse": 2 }'
gives 'cannot read' 'jsonc at=motion.clips' '"walk": { "file": "no.glb" }'
gives fiel 'jsonc at=motion.clips absent' '"walk": { "fiel": "no.glb" }'
gives '1 passed' c 'sinew_result_free(NULL);'
gives sinew_free c 'sinew_free(NULL);'
gives 'status 7' c 'int main(void) { return 7; }'
gives '1 passed' 'text from=LICENSE' 'MIT License'
gives 'not in LICENSE' 'text from=LICENSE' 'No License'
