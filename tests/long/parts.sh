#!/usr/bin/env bash
# Usage: parts.sh [KIND, PART or PLAN...]
# Builds every built-in head, skin, manner, attack, death and limb on every plan.
set -euo pipefail
cd "$(dirname "$0")/../.."
python3 tests/long/parts.py "$@"
