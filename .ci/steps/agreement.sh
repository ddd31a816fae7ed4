#!/usr/bin/env bash
# `sinew check` beside the outside judge, on a creature made to have faults. `make long` compares every example.
set -euo pipefail
cd "$(dirname "$0")/../.."

status=0
build/sinew build tests/data/faulty.jsonc --force -o build/agreement/ || status=$?
if ((status != 1)); then
    echo "tests/data/faulty.jsonc should fail a check, but the status is $status" >&2
    exit 1
fi
tools/compare_with_judge.py build/agreement/faulty.glb
