#!/usr/bin/env bash
# The libraries and the command for 64-bit Arm Linux. Under qemu, the examples must give the committed bytes.
cd "$(dirname "$0")/../.." || exit
source tests/packaging/symbols.sh

cmake -S . -B build/aarch64 -G Ninja --log-level=WARNING --no-warn-unused-cli --toolchain cmake/aarch64.cmake \
    -DSINEW_WERROR=ON
cmake --build build/aarch64 --target sinew sinew_shared -- --quiet
NM=aarch64-linux-gnu-nm has_the_listed_symbols build/aarch64/libsinew.a
has_the_listed_symbols build/aarch64/libsinew.so
EMULATOR=qemu-aarch64 QEMU_LD_PREFIX=/usr/aarch64-linux-gnu tools/example_hashes.sh build/aarch64/sinew |
    diff tests/data/examples.sha256 -
