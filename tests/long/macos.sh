#!/usr/bin/env bash
# Compiles and links for both of macOS's processors; CI has only Arm.
exec bash "$(dirname "$0")/../../.ci/steps/macos.sh" --whole
