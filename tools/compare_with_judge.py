#!/usr/bin/env python3
"""Usage: compare_with_judge.py FILE.glb...

Holds `sinew check` to the outside judge: each figure must agree, and so must the verdict on each file.
"""
import json
import subprocess
import sys
from pathlib import Path
from typing import Any, Iterator

ROOT = Path(__file__).resolve().parent.parent
JUDGE = ROOT.parent / "shared/judge/judge"

# Our key, and how far the two may differ besides 1 %. The judge's key is the same in camel case.
AT_REST = {"height": 1e-3, "width": 1e-3, "length": 1e-3, "triangles": 0, "bones": 0, "pieces": 0, "skin_parts": 0,
           "bad_edges": 0, "loose_pieces": 0, "volume": 1e-4, "sliver_percent": 0.05, "atlas_percent": 0.1}
IN_CLIPS = {"sink_mm": 0.05, "float_mm": 0.05, "nearest_mm": 0.05, "end_float_mm": 0.05, "slide_mm": 0.5, "gaps": 0,
            "warp_percent": 0.2, "sheet_percent": 0.02, "stretch": 0.02, "seam_degrees": 0.05, "seam_mm": 0.05,
            "step_degrees": 0.05, "planted_percent": 0.01, "speed": 1e-3, "end_height": 1e-3,
            "buried_percent": 5}  # only an estimate while it is far under its limit
# Faults of the judge's that are warnings of ours, or that only its validator can find.
NOT_FAILURES = ("the Khronos validator", "the atlas", "sliver")


def report_of(*command: object) -> Any:
    run = subprocess.run([str(word) for word in command], capture_output=True, text=True, check=False)
    if run.returncode > 1 or not run.stdout:
        sys.exit(run.stderr)
    return json.loads(run.stdout)


def differences(where: str, ours: Any, theirs: Any, slack: dict[str, float]) -> Iterator[str]:
    for key, allowed in slack.items():
        first, *rest = key.split("_")
        other = theirs[first + "".join(word.title() for word in rest)]
        if ours[key] is None or abs(ours[key] - other) > allowed + (0.01 * abs(other) if allowed else 0):
            yield f"{where}: {key} is {ours[key]}, but the judge has {other}"


def compare(path: str) -> Iterator[str]:
    ours = report_of(ROOT / "build/sinew", "check", "--json", path)
    theirs = report_of(JUDGE, "--json", path)
    yield from differences(path, ours["measures"], theirs, AT_REST)
    for own, other in zip(ours["measures"]["clips"], theirs["clips"], strict=True):
        yield from differences(f"{path}#{own['name']}", own, other, IN_CLIPS)
    faults = [fault for fault in theirs["faults"] if not fault.startswith(NOT_FAILURES)]
    if bool(faults) != bool(ours["status"]):
        yield f"{path}: sinew check exits with {ours['status']}, but the judge finds {faults or 'nothing'}"


def main(paths: list[str]) -> int:
    if not JUDGE.exists():
        print("skipped the comparison: ../shared is absent")
        return 0
    found = [line for path in paths for line in compare(path)]
    print(*found, f"{len(paths)} files, {len(found)} disagreements with the judge", sep="\n")
    return 1 if found or not paths else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
