#!/usr/bin/env bash
# Every example must give the committed bytes, whatever the compiler, optimisation, vector width or thread count.
set -euo pipefail
cd "$(dirname "$0")/../.."

build_with() {
    cmake -S . -B "build/$1$2" -G Ninja --log-level=WARNING -DCMAKE_C_COMPILER="$1" -DCMAKE_BUILD_TYPE=None \
        -DCMAKE_C_FLAGS="$2" -DSINEW_PICTURES=OFF >&2
    cmake --build "build/$1$2" --target sinew -- --quiet >&2
    echo "build/$1$2/sinew"
}

compare() {
    echo "$1, ${2:-the widest} vectors, $3 threads"
    SINEW_VECTORS=$2 tools/example_hashes.sh "$1" --threads "$3" >build/hashes.txt
    if [[ ${FEW:-} ]]; then
        grep -xFf build/hashes.txt tests/data/examples.sha256 | diff - build/hashes.txt
    else
        diff tests/data/examples.sha256 build/hashes.txt
    fi
}

make
compare build/sinew avx2 1 || {
    echo "The examples' bytes have changed. If that was meant, run tools/example_hashes.sh --renew" >&2
    exit 1
}
FEW=1 compare build/sinew portable 32
compare build/sinew "" 2
program=$(build_with clang -O3)
compare "$program" "" 7
FEW=1 compare "$program" avx2 7
FEW=1 compare "$program" portable 2
program=$(build_with gcc -O0)
FEW=1 compare "$program" avx2 3
