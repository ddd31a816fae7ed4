#!/usr/bin/env bash
# Every test under ASan and UBSan; CI runs about a third.
exec bash "$(dirname "$0")/../../.ci/steps/sanitizers.sh" --whole
