#!/usr/bin/env bash
# Unwraps thousands of crumpled meshes, checking every pair of triangles.
set -euo pipefail
cd "$(dirname "$0")/../.."
SINEW_SWEEP=4000 build/tests/test_atlas
