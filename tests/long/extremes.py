"""Sets each number in the schema to its least and its greatest, one at a time, on a small creature.

Any refusal or failed check will do. A crash, a hang or running out of memory will not.
"""
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, Iterator

PROGRAM = sys.argv[1]
CREATURE = "tests/data/fuzz/build/seed.jsonc"
SECONDS = 60
# For each map, the entry to try.
ENTRIES = {"spine": "Chest", "limbs": "arm", "limbs.arm.bones": "LowerArm", "limbs.arm.digits": "Index",
           "flesh": "hump", "pieces": "barbs", "profiles": "spike", "skin.layers": "dots", "materials": "bone",
           "motion.clips": "walk", "head.eyes": "eye"}


def resolved(node: Any, root: Any) -> Iterator[Any]:
    if isinstance(node, dict):
        yield node
        if "$ref" in node:
            yield from resolved(root["$defs"][node["$ref"].split("/")[-1]], root)
        for choice in node.get("anyOf", []) + node.get("oneOf", []) + node.get("allOf", []):
            yield from resolved(choice, root)


def settings(path: str, schema: Any, root: Any) -> Iterator[str]:
    for node in resolved(schema, root):
        items = node.get("items")
        for end in ("minimum", "maximum"):
            if end in node:
                yield f"{path}={node[end]}"
            if isinstance(items, dict) and end in items:
                yield f"{path}={[items[end]] * node.get('maxItems', 3)}"
        for key, inner in node.get("properties", {}).items():
            yield from settings(f"{path}.{key}".lstrip("."), inner, root)
        if path in ENTRIES:
            yield from settings(f"{path}.{ENTRIES[path]}", node.get("additionalProperties"), root)


def trouble(setting: str, out: Path, allowed: tuple[int, ...] = (0, 1, 2)) -> str | None:
    command = [PROGRAM, "build", CREATURE, "--set", "budget.triangles=3500", "--set", "budget.texture=64",
               "--set", setting, "-o", str(out / "extreme.glb")]
    try:
        run = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=SECONDS, check=False)
    except subprocess.TimeoutExpired:
        return f"still running after {SECONDS} s"
    if run.returncode not in allowed or "NaN" in run.stderr:
        return f"exit status {run.returncode}: {run.stderr[-300:]}"
    return None


def main() -> int:
    schema = json.loads(subprocess.run([PROGRAM, "schema"], capture_output=True, check=True).stdout)
    cases = sorted(set(settings("", schema, schema)))
    failures = 0
    with tempfile.TemporaryDirectory() as out:
        if found := trouble("seed=1", Path(out), allowed=(0, 1)):
            sys.exit(f"the creature itself does not build: {found}")
        for setting in cases:
            if found := trouble(setting, Path(out)):
                failures += 1
                print(f"--set '{setting}': {found}", flush=True)
    print(f"{len(cases)} extreme values, {failures} failures")
    return 1 if failures or not cases else 0


if __name__ == "__main__":
    sys.exit(main())
