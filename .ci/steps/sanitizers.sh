#!/usr/bin/env bash
# Tests under ASan and UBSan: those of what reads a stranger's bytes, and one or two of each stage. With --whole, all of
# them. This is also the build with clang and warnings as errors.
set -euo pipefail
cd "$(dirname "$0")/../.."

tests=(test_{api,asset,atlas,avoidance,bvh,check_motion,check_shape,context,creature,face,fbx_input,fbx_nodes,fur})
tests+=(test_{fuzz_cases,gear,gltf,gltf_looks,guard,host,joints,jpeg,json,live_ragdoll,materials,mouth_kinds,obj})
tests+=(test_{own_mesh,png,posing,read,retarget,safe_input,simplify,skeletons,styles,text,wear})
targets=(sinew "${tests[@]}")
chosen="^($(IFS='|' && echo "${tests[*]}"))\$"
if [[ ${1:-} == --whole ]]; then
    targets=(all)
    chosen=.
fi

# ASan needs the C++ runtime from the start, or it stops at the first exception in a library that the program loads
# later, such as Mesa's.
cmake -S . -B build-sanitized -G Ninja --log-level=WARNING -DCMAKE_C_COMPILER=clang -DSINEW_TESTS=ON \
    -DSINEW_WERROR=ON -DSINEW_SANITIZE=address,undefined -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS=-O1 \
    -DCMAKE_EXE_LINKER_FLAGS='-Wl,--push-state,--no-as-needed -l:libstdc++.so.6 -Wl,--pop-state'
cmake --build build-sanitized --target "${targets[@]}" -- --quiet
# A sanitizer's usual status is 1, which a test of the program could take for a failed check.
ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1 \
    ctest --test-dir build-sanitized --output-on-failure --no-tests=error --timeout 1500 -j "$(nproc)" --tests-regex "$chosen"
