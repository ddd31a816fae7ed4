#!/usr/bin/env python3
"""Draws a sheet of every example, 24 random creatures and 12 drawn ones, for an art review.

Each has whole views, close-ups of the face, and strips of its fastest way of going and of its attack.
"""
import argparse
import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RANDOM, DRAWN = 24, 12


def draw(program: str, creature: Path, work: Path, folder: Path) -> str:
    glb = work / f"{creature.stem}.glb"
    if subprocess.run([program, "build", str(creature), "--force", "-o", str(glb)], capture_output=True).returncode > 1:
        return f"{creature.stem}: refused"
    manifest = json.loads(glb.with_suffix(".manifest.json").read_text())
    going = [name for name in ("run", "fly", "walk", "swim", "idle") if name in manifest["clips"]][:1]
    clips = going + [name for name in ("attack",) if name in manifest["clips"]]
    # Only its file says which head a body with a socket for one wears.
    source = creature if "HeadSocket" in manifest["sockets"] else glb
    picture = folder / f"{creature.stem}.png"
    subprocess.run([program, "sheet", str(source), "--rows", "views,face", "--clips", ",".join(clips),
                    "--cell", "280", "-o", str(picture)], check=True, capture_output=True)
    return str(picture)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the sheets go")
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--program", default=str(ROOT / "build/sinew"))
    given = parser.parse_args()
    given.folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        creatures = sorted((ROOT / "examples").glob("*.jsonc"))
        for seed in range(given.first_seed, given.first_seed + RANDOM):
            creatures.append(work / f"random{seed}.jsonc")
            creatures[-1].write_bytes(subprocess.check_output([given.program, "random", "--seed", str(seed)]))
        for seed in range(given.first_seed, given.first_seed + DRAWN):
            creatures.append(work / f"drawn{seed}.jsonc")
            subprocess.check_call([sys.executable, ROOT / "tests/long/drawn.py", "write", str(seed), creatures[-1]])
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            for line in pool.map(lambda creature: draw(given.program, creature, work, given.folder), creatures):
                print(line)


if __name__ == "__main__":
    main()
