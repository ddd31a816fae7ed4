#!/usr/bin/env bash
# `sinew check` beside the outside judge, on a creature made to have faults. `make long` compares every example.
set -euo pipefail
cd "$(dirname "$0")/../.."

build/sinew build tests/data/faulty.jsonc --force -o build/agreement/ 2>/dev/null || (($? == 1))
tools/compare_with_judge.py build/agreement/faulty.glb
