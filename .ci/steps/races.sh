#!/usr/bin/env bash
# ThreadSanitizer on a whole build of the Monster, and on builds that run side by side or run out of memory.
set -euo pipefail
cd "$(dirname "$0")/../.."

cmake -S . -B build/races -G Ninja --log-level=WARNING -DCMAKE_C_COMPILER=clang -DSINEW_TESTS=ON -DSINEW_SANITIZE=thread \
    -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS=-O1
cmake --build build/races --target test_api -- --quiet
export TSAN_OPTIONS=halt_on_error=1
build/races/tests/test_api
build/races/sinew build examples/monster.jsonc --threads 5 -o build/races/out/
