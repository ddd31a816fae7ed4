#!/usr/bin/env bash
# Runs libFuzzer under ASan and UBSan on each reader named, or on all, for SINEW_FUZZ_SECONDS (600) each.
# What it finds is left in build/fuzz/found/. Once that is mended, keep it in tests/data/fuzz/READER/.
set -euo pipefail
shopt -s nullglob
cd "$(dirname "$0")/../.."
work=build/fuzz

cmake -S . -B $work -G Ninja --log-level=WARNING -DCMAKE_C_COMPILER=clang -DSINEW_FUZZ=ON \
    -DSINEW_SANITIZE=address,undefined
cmake --build $work --target fuzz

# The words that a reader looks for are the short strings in its source.
words() {
    cat "$@" | grep -oE '"[A-Za-z_0-9:|-]{2,24}"|"Lcl [A-Za-z]+"|^    [A-Z]+\([a-z_]+' | sed -E 's/^ +[A-Z]+\((.*)/"\1"/' | sort -u
}

(($#)) || set -- creature clip gltf bvh fbx obj image motion build model
status=0
for reader in "$@"; do
    corpus=$work/corpus/$reader
    mkdir -p "$corpus" $work/found
    case $reader in
    gltf) sources=(src/io/gltf*.c src/check/*.c) seeds=(../shared/clips/riggedfigure.gl[b]) ;;
    bvh) sources=(src/io/bvh.c src/compile/anatomy/names.c) seeds=() ;;
    fbx) sources=(src/io/fbx*.c) seeds=(../shared/cases/fbx/maya_{anim,interpolation}_*.fbx) ;;
    obj) sources=(src/io/obj*.c) seeds=() ;;
    model) sources=(src/io/{gltf,model,kept_rig}*.c) seeds=(tests/data/fuzz/gltf/seed* ../shared/clips/riggedfigure.gl[b] ../shared/cases/skeletons/{eight,fore,quick}*.glb) ;;
    image) sources=(src/io/image.c src/io/png_encode.c) seeds=() ;;
    clip | motion) sources=(src/compile/read/motion_keys.c src/compile/motion/*.c) seeds=(library/clips/*.jsonc library/manners/*.jsonc) ;;
    *) sources=(src/compile/read/*.c) seeds=(library/plans/*.jsonc library/heads/*.jsonc examples/heads/*.jsonc) ;;
    esac
    cp -f tests/data/fuzz/"$reader"/* "${seeds[@]}" "$corpus"
    # Only the input itself can be read, so the examples lose the family that they extend.
    for example in examples/*.jsonc; do
        [[ $reader != creature && $reader != build ]] ||
            sed -E 's/, *"[a-z_/]+\.jsonc"//' "$example" >"$corpus/example-${example##*/}"
    done
    words "${sources[@]}" > "$work/$reader.dict"
    SINEW_READER=$reader $work/fuzz "$corpus" -dict="$work/$reader.dict" -max_total_time="${SINEW_FUZZ_SECONDS:-600}" \
        -timeout=60 -max_len=65000 -artifact_prefix="$work/found/$reader-" -print_final_stats=1 \
        > "$work/$reader.log" 2>&1 || status=1
    echo "$reader: $(grep -E 'DONE|ERROR|runtime error|Test unit written' "$work/$reader.log")"
done
exit $status
