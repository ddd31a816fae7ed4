#!/usr/bin/env bash
# Examples in three.js, Blender and Godot 3. Arguments go to tests/engines/check.py.
set -euo pipefail
cd "$(dirname "$0")/../.."

make
for folder in tools tests/editor; do
    [[ -d $folder/node_modules ]] || npm ci --prefix $folder --silent --no-audit --no-fund
done
tools/node_modules/.bin/tsc --project tests/engines/types.json
xvfb-run --auto-servernum /usr/bin/python3 tests/engines/check.py "$@"
