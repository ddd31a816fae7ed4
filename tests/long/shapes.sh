#!/usr/bin/env bash
# Grows thousands of seeded heads and heaps of shapes, each of which must be closed and manifold.
set -euo pipefail
cd "$(dirname "$0")/../.."
SINEW_SWEEP=3000 build/tests/test_mouth_sweep
SINEW_SWEEP=1000 build/tests/test_skin
SINEW_SWEEP=1 build/tests/test_physique
