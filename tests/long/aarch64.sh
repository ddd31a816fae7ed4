#!/usr/bin/env bash
# Every example at full size must give the committed bytes on 64-bit Arm, under qemu.
set -euo pipefail
cd "$(dirname "$0")/../.."
tools/install_packages.sh ci
bash .ci/steps/aarch64.sh --whole
