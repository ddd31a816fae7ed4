#!/usr/bin/env bash
# Usage: exported_symbols.sh LIBRARY     prints the symbols that a program can link in a .a, .so, .dylib or .dll
#        exported_symbols.sh --renew     builds the shared library, and writes its symbols to packaging/symbols.txt
# For macOS, set NM to LLVM's.
set -euo pipefail
export LC_ALL=C

case ${1:?give a library, or --renew} in
--renew)
    cd "$(dirname "$0")/.."
    make
    cmake --build build --target sinew_shared
    symbols=$(tools/exported_symbols.sh build/libsinew.so)
    echo "$symbols" >packaging/symbols.txt
    ;;
*.dll | *.exe) objdump -p "$1" | sed -nE '/^\[Ordinal\/Name Pointer\] Table/,/^$/s/^\s+\[ *[0-9]+\] //p' | sort ;;
*.a | *.dylib)
    # Mach-O puts an underscore before a C name, and zig's linker adds two symbols of its own to every library.
    "${NM:-nm}" --extern-only --defined-only "$1" |
        awk 'NF == 3 && $3 !~ /^(___dso_handle|__mh_dylib_header)$/ { sub(/^_sinew_/, "sinew_", $3); print $3 }' | sort
    ;;
*) nm --dynamic --defined-only "$1" | awk '{ print $3 }' | sort ;;
esac
