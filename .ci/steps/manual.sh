#!/usr/bin/env bash
# The manual's commands and snippets.
set -euo pipefail
cd "$(dirname "$0")/../.."

make
tests/test_manual_tool.sh
tools/check_manual.py
