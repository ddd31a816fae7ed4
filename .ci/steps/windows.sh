#!/usr/bin/env bash
# The Windows .zip, under Wine.
# shellcheck disable=SC2317 # the tests are called by name
cd "$(dirname "$0")/../.." || exit
make package-windows CMAKE_FLAGS=-DSINEW_WERROR=ON || exit
source tests/packaging/common.sh

# Wine reads Linux's file names by the locale. It needs no display here, and neither of its optional runtimes.
export LC_ALL=C.UTF-8 WINEPREFIX=$work/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
unset DISPLAY
trap 'wineserver --kill || true; wineserver --wait; rm -rf "$work"' EXIT
mkdir "$WINEPREFIX"
wineserver --persistent=60
timeout 300 wineboot --init >/dev/null 2>&1

unzip -q build/sinew-*.zip -d "$work"
prefix="$work/Créatures d'été 龍"
mv "$work"/sinew-* "$prefix"
examples=$prefix/share/sinew/examples

sinew() {
    timeout 60 wine "$prefix/bin/sinew.exe" "$@"
}

on_drive_z() {
    echo "Z:${1//\//\\}"
}

the_monster_has_the_same_bytes_as_on_linux() {
    expect 0 'wrote bête 龍' sinew build "$(on_drive_z "$examples/monster.jsonc")" -o 'bête 龍\çà\monster.glb' --threads 5
    diff -r 'bête 龍/çà' "$work/expected"
    SINEW_VECTORS=portable expect 0 '' sinew verify "$examples/monster.jsonc" --against "$work/expected" --threads 1
}

other_creatures_have_the_same_bytes_too() {
    for seed in 1 2 3; do
        sinew random --seed $seed >"é$seed.jsonc"
        "$root/build/sinew" random --seed $seed | cmp - "é$seed.jsonc"
    done
    cp "$root/tests/data/fuzz/bvh/seed.bvh" .
    sinew clips seed.bvh | cmp - <("$root/build/sinew" clips seed.bvh)
    "$root/build/sinew" build é?.jsonc --force -o linux/ >/dev/null 2>&1 || (($? == 1))
    expect 0 '3 files' sinew verify 'é*.jsonc' --against linux
    sinew schema | cmp - "$prefix/share/sinew/sinew.schema.json"
}

fbx_clips_play_with_the_same_bytes() {
    local seeds=$root/tests/data/fuzz/fbx man=$root/../shared/clips/man.fbx
    local clips=(--clip walk=seed.fbx --clip stroll=seed-binary.fbx)
    cp "$seeds/seed.fbx" "$seeds/seed-binary.fbx" .
    if [[ -f $man ]]; then
        cp "$man" .
        clips+=(--clip 'run=man.fbx#Man_Run' --clip 'attack=man.fbx#Man_Punch' --clip 'death=man.fbx#Man_Death')
    else
        echo "skipped man.fbx: ../shared is absent"
    fi
    expect 0 '' "$root/build/sinew" build "$examples/human.jsonc" "${clips[@]}" -o linux/
    expect 0 '' sinew build "$examples/human.jsonc" "${clips[@]}" -o windows/
    diff -r linux windows
}

files_are_replaced_whole_or_not_at_all() {
    local long
    long=$(printf 'un-dossier-très-long/%.0s' {1..16})
    expect 0 '' sinew new "$long/gnome.jsonc" --plan blob
    expect 2 'gnome.jsonc' sinew new "$long/gnome.jsonc" --plan bird
    expect 0 '' sinew build "$long/gnome.jsonc" --draft -o "out\\"
    expect 0 '' sinew build "$long/gnome.jsonc" --texture 64 -o out
    expect 0 '' sinew check 'out\gnome.glb'
    cp out/gnome.glb before.glb
    rm out/gnome.manifest.json
    mkdir out/gnome.manifest.json
    expect 3 'not an ordinary file' sinew build "$long/gnome.jsonc" --draft -o out
    cmp before.glb out/gnome.glb
    expect 0 '' test "$(ls -A out)" = $'gnome.glb\ngnome.manifest.json'
    expect 3 'not a folder' sinew build "$long/gnome.jsonc" --draft -o before.glb/x.glb
}

an_output_never_replaces_an_input() {
    expect 0 '' sinew new gnome.jsonc --plan blob
    cp gnome.jsonc before.jsonc
    ln gnome.jsonc linked.d
    for spelling in gnome.jsonc GNOME.JSONC 'new\..\gnome.jsonc' "$(on_drive_z "$PWD/gnome.jsonc")" linked.d; do
        expect 2 'which is an input' sinew build gnome.jsonc --draft --force --depfile "$spelling"
    done
    cmp gnome.jsonc before.jsonc
    echo 'my own work' >gnome.glb
    expect 2 'Sinew did not make' sinew build gnome.jsonc --draft
    expect 0 'my own work' cat gnome.glb
    expect 2 'also makes' sinew build gnome.jsonc --draft -o new/a.glb --depfile 'NEW\A.GLB'
}

a_dead_process_s_temporary_file_is_cleared() {
    local living
    living=$(timeout 60 wine wmic process get Name,ProcessId | tr -d '\0' | awk '/^services.exe/ && !seen++ { print $2 }')
    [[ -n $living ]] || stop "found no living process"
    mkdir out
    touch out/.sinew-999996-0.glb "out/.sinew-$living-0.glb" out/.sinew-notes
    touch -d '2 days ago' "out/.sinew-$living-1.glb"
    expect 0 '' sinew build "$examples/human.jsonc" --draft -o out
    diff <(ls -A out) <(printf '%s\n' ".sinew-$living-0.glb" .sinew-notes human.glb human.manifest.json)
}

bad_input_is_named() {
    echo '{ "sinew": 1, "hieght": 2 }' >bête.jsonc
    expect 2 'bête.jsonc:1:15: error' sinew build bête.jsonc
    expect 2 '"où.jsonc": there is no such file' sinew build où.jsonc
    expect 2 'it is a folder' sinew build .
}

# Windows follows this table to unwind, for longjmp and for a game's exceptions. Its ranges must rise and not overlap.
unwind_tables_are_sound() {
    for file in sinew.exe sinew.dll; do
        objdump -p "$prefix/bin/$file" | awk '
            /^The Function Table/ { inside = 1 }
            /^Dump of/ { inside = 0 }
            inside && /^ [0-9a-f]+:/ { rows++; faults += "x" $2 < end || "x" $3 < "x" $2; end = "x" $3 }
            END { exit rows < 100 || faults }' || stop "$file has a broken unwind table"
    done
}

a_game_links_either_library_and_needs_no_other_dll() {
    local windows_own='(KERNEL32|msvcrt)\.dll'
    needs_only "$prefix/bin/sinew.exe" "$windows_own"
    needs_only "$prefix/bin/sinew.dll" "$windows_own"
    has_the_listed_symbols "$prefix/bin/sinew.dll"
    has_the_listed_symbols "$prefix/lib/libsinew.a"
    expect 0 '' cmake -S "$root/tests/packaging/found" -B . -G Ninja --toolchain "$root/cmake/mingw.cmake" \
        -DCMAKE_PREFIX_PATH="$prefix"
    expect 0 '' cmake --build . --target game game_shared
    needs_only game.exe "$windows_own"
    [[ -z $("$root/tools/exported_symbols.sh" game.exe) ]] || stop "the static library makes a game export functions"
    builds_the_monster "$root/examples/monster.jsonc" wine game.exe
    cp "$prefix/bin/sinew.dll" .
    builds_the_monster "$root/examples/monster.jsonc" wine game_shared.exe
    # With no SINEW_DLL, as a build that does not use the CMake package has it.
    expect 0 '' x86_64-w64-mingw32-gcc "$root/tests/packaging/game.c" -I"$prefix/include" "$prefix/lib/libsinew.dll.a" \
        -o game_plain.exe
    for game in game game_shared game_plain; do
        expect 1 'found file.unreadable' timeout 60 wine $game.exe absent.jsonc absent.glb
    done
}

passes unwind_tables_are_sound the_monster_has_the_same_bytes_as_on_linux other_creatures_have_the_same_bytes_too \
    fbx_clips_play_with_the_same_bytes bad_input_is_named a_game_links_either_library_and_needs_no_other_dll \
    files_are_replaced_whole_or_not_at_all an_output_never_replaces_an_input a_dead_process_s_temporary_file_is_cleared
