#!/usr/bin/env bash
# Holds every example to the judge's craft limits. test_weight holds four of them to Sinew's own measure of the same.
set -euo pipefail
cd "$(dirname "$0")/../.."
if [[ ! -x ../shared/judge/judge ]]; then
    echo "skipped the craft limits: ../shared is absent"
    exit
fi
rm -rf build/craft
build/sinew build examples/*.jsonc -o build/craft/
printf '%s\0' build/craft/*.glb | xargs -0 -n 2 -P "$(nproc)" ../shared/judge/judge craft limits
