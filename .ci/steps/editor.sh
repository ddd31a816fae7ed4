#!/usr/bin/env bash
# The editor's tests, in headless Chromium.
set -euo pipefail
make
npm ci --prefix tests/editor --silent --no-audit --no-fund
[[ -x tools/node_modules/.bin/tsc ]] || npm ci --prefix tools --silent --no-audit --no-fund
tools/node_modules/.bin/tsc --project tests/editor/types.json
# A browser that outlives a failed test must not hold up the whole run.
timeout 800 node --test tests/editor/*.test.mjs
