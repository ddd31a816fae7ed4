# What the tests of the packages share. Each works in a folder outside the checkout, beside a Monster from build/sinew.
# shellcheck shell=bash
source tests/packaging/symbols.sh
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
build/sinew build examples/monster.jsonc -o "$work/expected/" >/dev/null 2>&1

# expect STATUS WORDS COMMAND...
expect() {
    local output status=0
    output=$("${@:3}" 2>&1) || status=$?
    [[ $status == "$1" && $output == *"$2"* ]] || stop "'${*:3}' gave status $status and '$output', not $1 and '$2'"
}

# builds_the_monster CREATURE_FILE COMMAND...     for a command that is game.c
builds_the_monster() {
    rm -f game.glb
    expect 0 '' "${@:2}" "$1" game.glb
    cmp game.glb "$work/expected/monster.glb"
}

# needs_only FILE PATTERN     for the shared libraries or DLLs that FILE loads as it starts
needs_only() {
    local needs
    needs=$(objdump -p "$1" | sed -nE 's/^\s+(NEEDED|DLL Name:) +//p')
    [[ -n $needs ]] || stop "found no needs in $1"
    ! grep -vxE "$2" <<<"$needs" || stop "$1 needs the libraries above"
}

# passes TEST...     runs each function in an empty folder
passes() {
    for test in "$@"; do
        mkdir "$work/$test"
        cd "$work/$test"
        "$test"
        echo "passed: ${test//_/ }"
    done
}
