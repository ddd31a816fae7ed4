#!/usr/bin/env bash
# Usage: drawn.sh [FIRST]
# Builds 500 ball trees, drawn as players draw them. 99 % must pass every check, and none may crash.
set -euo pipefail
cd "$(dirname "$0")/../.."
python3 tests/long/drawn.py sweep "${1:-1}" 500 --least 99
