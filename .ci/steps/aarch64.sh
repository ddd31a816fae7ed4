#!/usr/bin/env bash
# The libraries and the command for 64-bit Arm Linux. Under qemu, examples must give the same bytes.
cd "$(dirname "$0")/../.." || exit
source tests/packaging/symbols.sh

cmake -S . -B build/aarch64 -G Ninja --log-level=WARNING --no-warn-unused-cli --toolchain cmake/aarch64.cmake \
    -DSINEW_WERROR=ON
cmake --build build/aarch64 --target sinew sinew_shared -- --quiet
NM=aarch64-linux-gnu-nm has_the_listed_symbols build/aarch64/libsinew.a
has_the_listed_symbols build/aarch64/libsinew.so
export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu
if [[ ${1:-} == --whole ]]; then
    EMULATOR=qemu-aarch64 tools/example_hashes.sh build/aarch64/sinew | diff tests/data/examples.sha256 -
    exit
fi
# Emulated, all of them at full size take over ten minutes.
export FEW=1
small=(--triangles 4000 --texture 128)
tools/example_hashes.sh build/sinew "${small[@]}" >build/aarch64/small.sha256
EMULATOR=qemu-aarch64 tools/example_hashes.sh build/aarch64/sinew "${small[@]}" | diff build/aarch64/small.sha256 -
qemu-aarch64 build/aarch64/sinew build examples/monster.jsonc -o build/aarch64/examples/
(cd build/aarch64 && sha256sum --check --ignore-missing ../../tests/data/examples.sha256)
