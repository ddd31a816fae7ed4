#!/usr/bin/env bash
# Builds with each number of the creature file at each end of its range, under a 4 GiB cap on address space.
set -euo pipefail
cd "$(dirname "$0")/../.."
ulimit -v $((4 << 20))
python3 tests/long/extremes.py build/sinew
