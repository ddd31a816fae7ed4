#!/usr/bin/env bash
# Tests the scripts in tools/, on a made-up tree and with stand-ins for the system's commands.
set -euo pipefail
tools=$(cd "$(dirname "$0")/../tools" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# expect STATUS WORDS COMMAND...
expect() {
    local output status=0
    output=$("${@:3}" 2>&1) || status=$?
    if [[ $status != "$1" || $output != *"$2"* ]]; then
        echo "${FUNCNAME[1]}: '${*:3}' gave status $status and '$output', not $1 and '$2'"
        exit 1
    fi
}

layers_with() {
    rm -rf "$work/tree"
    mkdir -p "$work/tree"/{src/geom,apps,include,"$(dirname "$1")"}
    touch "$work/tree/src/geom/atlas.h"
    printf '\n#include %s\n' "$2" >"$work/tree/$1"
    "$tools/check_layers.sh" "$work/tree"
}

includes_that_go_down_the_layers_pass() {
    expect 0 '' layers_with src/io/a.c '"io/scene.h"'
    expect 0 '' layers_with src/compile/skin/a.c '"compile/skin/b.h"'
    expect 0 '' layers_with src/api/a.c '"compile/skin/b.h"'
    expect 0 '' layers_with src/geom/a.c '<stdarg.h>'
    expect 0 '' layers_with src/base/os_posix.c '<unistd.h>'
    expect 0 '' layers_with apps/studio/a.c '"common/outputs.h"'
    expect 0 '' layers_with apps/film/a.c '"film/b.h"'
}

includes_that_go_up_or_across_are_reported_with_their_line() {
    expect 1 'src/base/a.h:2: error' layers_with src/base/a.h '"geom/atlas.h"'
    expect 1 'model/body.h' layers_with src/geom/a.c '"compile/model/body.h"'
    expect 1 'compile/skin_more/b.h' layers_with src/compile/skin/a.c '"compile/skin_more/b.h"'
    expect 1 'io/json.h' layers_with src/compile/anatomy/a.c '"io/json.h"'
    expect 1 'model/take.h' layers_with src/runtime/a.c '"compile/model/take.h"'
    expect 1 'model/take.h' layers_with src/check/a.c '"compile/model/take.h"'
    expect 1 'io/json.h' layers_with src/anim/a.c '"io/json.h"'
    expect 1 'anim/pose.h' layers_with apps/film/a.c '"anim/pose.h"'
    expect 1 'api/result.h' layers_with apps/cli/a.c '"api/result.h"'
    expect 1 'film/b.h' layers_with apps/cli/a.c '"film/b.h"'
    expect 1 'film/b.h' layers_with apps/studio/a.c '"film/b.h"'
    expect 1 'cli/b.h' layers_with apps/film/a.c '"cli/b.h"'
    expect 1 'studio/b.h' layers_with apps/common/a.c '"studio/b.h"'
    expect 1 'base/../api/b.h' layers_with src/base/a.c '"base/../api/b.h"'
    expect 1 'geom/atlas.h' layers_with src/base/a.c '<geom/atlas.h>'
    expect 1 'base/context.h' layers_with src/unknown/a.c '"base/context.h"'
    expect 1 'unistd.h' layers_with src/io/a.c '<unistd.h>'
}

rig_and_motion_may_not_reach_metaballs_even_through_another_header() {
    expect 1 'reaches src/compile/model/plan.h' layers_with src/compile/rig/a.c '"compile/model/plan.h"'
    expect 0 '' layers_with src/compile/motion/a.c '"compile/field/b.h"'
    mkdir "$work/tree/src/compile/field"
    echo '#include "compile/model/shapes.h"' >"$work/tree/src/compile/field/b.h"
    expect 1 'motion: error: reaches src/compile/model/shapes.h' "$tools/check_layers.sh" "$work/tree"
}

stand_in() {
    printf '#!/bin/sh\n%s\n' "$2" >"$work/bin/$1"
    chmod +x "$work/bin/$1"
}

install_packages() {
    PATH=$work/bin "$work/tools/install_packages.sh" "$@"
}

only_missing_packages_are_installed_and_through_sudo_when_not_root() {
    mkdir "$work"/{bin,tools,packages}
    cp "$tools/install_packages.sh" "$work/tools"
    ln -s "$(command -v bash)" "$(command -v env)" "$(command -v dirname)" "$work/bin"
    printf '# a comment\nhere\n\nabsent\nnodejs\n' >"$work/packages/build.txt"
    printf 'absent\nother' >"$work/packages/build-more.txt"
    printf 'here\n' >"$work/packages/test.txt"
    expect 0 'no apt-get' install_packages build
    stand_in apt-get 'echo "apt-get $*."'
    stand_in dpkg-query 'case "$*" in *here) echo installed ;; *) exit 1 ;; esac'
    stand_in node true
    stand_in id 'echo 0'
    expect 0 'recommends absent other.' install_packages build test
    stand_in id 'echo 1000'
    expect 0 '' install_packages test long
    expect 1 'as root, run: apt-get install absent other' install_packages build
    stand_in sudo 'echo "sudo $*"'
    expect 0 $'through sudo: absent other\nsudo env' install_packages build
}

includes_that_go_down_the_layers_pass
includes_that_go_up_or_across_are_reported_with_their_line
rig_and_motion_may_not_reach_metaballs_even_through_another_header
only_missing_packages_are_installed_and_through_sudo_when_not_root
