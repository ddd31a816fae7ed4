#!/usr/bin/env bash
# The libraries and the command must compile and link for macOS. Nothing here can run them.
cd "$(dirname "$0")/../.." || exit
source tests/packaging/symbols.sh

PATH=$PATH:$root/build/zig/bin
if ! command -v zig >/dev/null &&
    ! micromamba create --yes --quiet --prefix "$root/build/zig" --channel conda-forge zig=0.15; then
    echo "skipped macOS: zig is absent, and micromamba is absent or could not install it"
    exit
fi

export NM=llvm-nm-14 ZIG_GLOBAL_CACHE_DIR=$root/build/zig-cache
processors=(aarch64)
[[ ${1:-} != --whole ]] || processors+=(x86_64)
for processor in "${processors[@]}"; do
    folder=build/macos-$processor
    # Unoptimised, to be quick; zig would then add its sanitizer.
    cmake -S . -B "$folder" -G Ninja --log-level=WARNING --no-warn-unused-cli --toolchain cmake/macos.cmake \
        -DSINEW_WERROR=ON -DCMAKE_SYSTEM_PROCESSOR="$processor" \
        -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS='-O0 -g0 -fno-sanitize=all'
    cmake --build "$folder" --target sinew sinew_shared -- --quiet
    has_the_listed_symbols "$folder/libsinew.a"
    has_the_listed_symbols "$folder/libsinew.dylib"
    [[ $(llvm-readobj-14 --file-header "$folder/sinew") == *"Format: Mach-O"*"Arch: $processor"* ]] ||
        stop "$folder/sinew is not for $processor"
    echo "compiled and linked for macOS on $processor"
done
