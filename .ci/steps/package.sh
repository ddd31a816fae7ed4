#!/usr/bin/env bash
# The .tar.gz, the .deb and FetchContent, each used as a stranger would use it.
# shellcheck disable=SC2317 # the tests are called by name
cd "$(dirname "$0")/../.." || exit
make package || exit
source tests/packaging/common.sh

tar -xzf build/sinew-*.tar.gz -C "$work"
prefix=$work/moved
mv "$work"/sinew-* "$prefix"
monster=$prefix/share/sinew/examples/monster.jsonc
game=$root/tests/packaging/game.c
c_library='lib(c|m|pthread)\.so\.[0-9]|ld-linux.*'
export PKG_CONFIG_PATH=$prefix/lib/pkgconfig

the_unpacked_command_builds_the_monster() {
    expect 0 '' "$prefix/bin/sinew" build "$monster"
    diff -r . "$work/expected"
    "$prefix/bin/sinew" schema | cmp - "$prefix/share/sinew/sinew.schema.json"
    cmp "$root/LICENSE" "$prefix/share/doc/sinew/LICENSE"
    ! grep -rIF "$root/" "$prefix" || stop "the files above name the checkout"
}

the_unpacked_command_finds_its_other_programs_even_through_a_link() {
    ln -s "$prefix/bin/sinew" linked
    expect 0 'wrote monster.png' ./linked sheet "$monster" --draft --size 64
    SINEW_PROGRAM=$PWD/linked expect 0 '' "$root/tools/manual_sinew.sh" view "$monster"
}

the_deb_holds_the_same_files() {
    dpkg-deb --extract "$root"/build/sinew_*.deb .
    diff -r usr "$prefix"
    dpkg-deb --field "$root"/build/sinew_*.deb Depends >depends
    grep -qx 'libc6 ([^)]*)' depends || stop "the .deb must depend on libc6 alone, not on $(<depends)"
    for package in libegl1 libopengl0 libcivetweb1; do
        expect 0 $package dpkg-deb --field "$root"/build/sinew_*.deb Recommends
    done
    expect 0 'Inst sinew' apt-get --simulate --reinstall install "$root"/build/sinew_*.deb
}

the_libraries_show_only_the_listed_symbols_and_need_only_libc() {
    has_the_listed_symbols "$prefix/lib/libsinew.so"
    has_the_listed_symbols "$prefix/lib/libsinew.a"
    echo 'int unprefixed;' | cc -x c -c - -o unprefixed.o
    cp "$prefix/lib/libsinew.a" .
    ar q libsinew.a unprefixed.o
    expect 1 '> unprefixed' has_the_listed_symbols libsinew.a
    ! grep -v '^sinew_' "$root/packaging/symbols.txt" || stop "the symbols above lack the prefix"
    needs_only "$prefix/lib/libsinew.so" "$c_library"
    needs_only "$prefix/bin/sinew" "$c_library"
    expect 1 'needs the libraries' needs_only "$root/build/tests/test_png" "$c_library"
    expect 0 'soname: [libsinew.so.' readelf --dynamic "$prefix/lib/libsinew.so"
}

the_header_declares_the_listed_symbols_in_c_and_cpp() {
    printf '#include "%s"\n' "$prefix"/include/* >headers.h
    cc -E -P headers.h | grep -oP '\bsinew_\w+(?=\((?!\*))' | LC_ALL=C sort -u |
        diff "$root/packaging/symbols.txt" -
    {
        printf '#include "headers.h"\ntypedef void (*any)(void);\nany all[] = {\n'
        sed 's/.*/(any)&,/' "$root/packaging/symbols.txt"
        printf '};\nint main(void) { return all[0] == 0; }\n'
    } >all.c
    for compiler in 'gcc -std=c99' 'clang -std=c17' 'g++ -x c++ -std=c++11' 'g++ -x c++ -std=c++20'; do
        $compiler -Wall -Wextra -pedantic -Werror all.c -I"$prefix/include" -L"$prefix/lib" -lsinew
        LD_LIBRARY_PATH=$prefix/lib ./a.out
    done
    [[ $(ls "$prefix/include") == sinew.h ]] || stop "sinew.h must be the only header in include/"
}

a_game_links_through_pkg_config() {
    local flags
    read -ra flags < <(pkg-config --cflags --libs sinew)
    cc "$game" "${flags[@]}" -o shared
    builds_the_monster "$monster" env LD_LIBRARY_PATH="$prefix/lib" ./shared
    read -ra flags < <(pkg-config --static --cflags --libs sinew)
    expect 0 '' cc -static "$game" "${flags[@]}" -o static
    builds_the_monster "$monster" ./static
    echo '{ "sinew": 1, "hieght": 2 }' >bad.jsonc
    expect 1 'game: no GLB' ./static bad.jsonc bad.glb
}

a_game_may_define_every_internal_name_itself() {
    "$root/tools/exported_symbols.sh" "$prefix/lib/libsinew.a" |
        sed -nE '/_(fail|report)$/!s/^sinew_internal_(.*)/void \1(void) { __builtin_trap(); }/p' >names.c
    expect 0 'void json_parse(' cat names.c
    expect 0 '' cc "$game" names.c -I"$prefix/include" "$prefix/lib/libsinew.a" -pthread -lm -o static
    builds_the_monster "$monster" ./static
    expect 0 '' cc "$game" names.c -I"$prefix/include" -L"$prefix/lib" -lsinew -rdynamic -o shared
    builds_the_monster "$monster" env LD_LIBRARY_PATH="$prefix/lib" ./shared
}

a_game_that_only_poses_drops_the_compiler() {
    local flags=(-I"$prefix/include" "$prefix/lib/libsinew.a" -pthread -lm '-Wl,--gc-sections')
    local compiler=' sinew_(build|internal_embedded_library)$'
    cc "$root/tests/packaging/poser.c" "${flags[@]}" -o poser
    expect 0 '' ./poser "$work/expected/monster.glb"
    cc "$game" "${flags[@]}" -o builder
    expect 0 2 grep -cE "$compiler" <(nm builder)
    expect 1 0 grep -cE "$compiler" <(nm poser)
    (($(size poser | awk 'END { print $1 }') * 4 < $(size builder | awk 'END { print $1 }'))) ||
        stop "the poser has over a quarter of the builder's code"
}

# The command's own flags and libraries, on a file that calls one function.
an_app_can_call_the_base_but_not_the_core() {
    local compile libraries=("$root/build/libsinew.a" -pthread -lm)
    compile=$(grep -m 1 -oP '^.*(?= -MD .*apps/cli/main\.c$)' <(ninja -C "$root/build" -t commands sinew))
    printf '#include HEADER\nint main(void) { return *(volatile char *)&FUNCTION; }\n' >app.c
    expect 0 '' bash -c "$compile \"\$@\"" - app.c -DHEADER='"base/context.h"' -DFUNCTION=fail "${libraries[@]}"
    expect 1 'undefined reference' bash -c "$compile \"\$@\"" - app.c -DHEADER='"api/result.h"' -DFUNCTION=result_run \
        "${libraries[@]}"
}

a_game_links_through_find_package() {
    expect 0 '' cmake -S "$root/tests/packaging/found" -B . -G Ninja -DCMAKE_PREFIX_PATH="$prefix"
    expect 0 '' cmake --build .
    needs_only game "$c_library"
    builds_the_monster "$monster" ./game
    builds_the_monster "$monster" ./game_shared
    test -s goblin.glb
    expect 0 'no work' cmake --build .
}

a_game_takes_sinew_with_fetch_content() {
    # A repository of the files as they are now, so that work not yet committed is tried too.
    git init -q -b main origin
    git -c safe.directory="$root" -C "$root" ls-files -z --cached --others --exclude-standard |
        tar -c -C "$root" --null --ignore-failed-read -T - | tar -x -C origin
    git -C origin add -A
    git -C origin -c user.name=test -c user.email=test@example.org commit -qm test
    expect 0 '' cmake -S "$root/tests/packaging/fetched" -B . -G Ninja -DSINEW_GIT_URL="file://$PWD/origin"
    expect 0 '' cmake --build .
    builds_the_monster "$monster" ./game
    needs_only game "$c_library"
    expect 0 'SINEW_PICTURES:BOOL=OFF' grep SINEW_ CMakeCache.txt
    expect 1 '' grep -E '^(CMAKE_BUILD_TYPE:STRING=.|NPM:|CPACK_)' CMakeCache.txt
    expect 1 '' test -e _deps/sinew-build/sinew
    ninja -t commands game | grep -e '-o CMakeFiles/game.dir' >compile.txt
    expect 0 -ffast-math cat compile.txt
    expect 1 '' grep -E -e ' -(W|D|O|fno-|ffp-|fPIC|pthread)|sinew-src/src|-std=c11' compile.txt
    expect 0 '' cmake --build . --target sinew
    expect 0 '' _deps/sinew-build/sinew build "$monster" --draft
}

# completions WORD...     what Tab offers for the last word
completions() {
    COMP_WORDS=("$prefix/bin/sinew" "$@")
    COMP_CWORD=$#
    _sinew "${COMP_WORDS[0]}" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo " ${COMPREPLY[*]} "
}

the_man_page_and_completion_know_every_command_and_flag() {
    # shellcheck source=packaging/completion.bash
    source "$prefix/share/bash-completion/completions/sinew"
    LC_ALL=C MANWIDTH=200 man --warnings -l "$prefix/share/man/man1/sinew.1" >page 2>warnings
    expect 1 '' grep . warnings
    for file in "$root"/apps/*/command_*.c; do
        local command=${file##*command_}
        command=${command%.c}
        grep -qx "   $command" page || stop "the man page lacks $command"
        expect 0 " $command " completions "${command:0:2}"
        while read -r flag; do
            grep -qE -e "^ +$flag\b" page || stop "the man page lacks $flag"
            expect 0 " $flag " completions "$command" -
        done < <(grep -oP '^ +\{"\K-[-a-z]+' "$file")
    done
    expect 0 ' --draft ' completions build --dr
    expect 0 ' bird blob ' completions new x.jsonc --plan b
    expect 0 '' test "$(completions build exa)" = '  '
}

passes the_unpacked_command_builds_the_monster the_deb_holds_the_same_files \
    the_unpacked_command_finds_its_other_programs_even_through_a_link \
    the_libraries_show_only_the_listed_symbols_and_need_only_libc a_game_links_through_pkg_config \
    a_game_may_define_every_internal_name_itself a_game_that_only_poses_drops_the_compiler \
    an_app_can_call_the_base_but_not_the_core a_game_links_through_find_package a_game_takes_sinew_with_fetch_content \
    the_man_page_and_completion_know_every_command_and_flag the_header_declares_the_listed_symbols_in_c_and_cpp
