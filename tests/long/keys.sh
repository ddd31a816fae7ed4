#!/usr/bin/env bash
# Changes the keys of each built-in plan in turn, and expects other bytes or a warning.
set -euo pipefail
cd "$(dirname "$0")/../.."
plans=()
for file in library/plans/*.jsonc; do
    plans+=("$(basename "$file" .jsonc)")
done
build/tests/test_key_sweep "${plans[@]}"
