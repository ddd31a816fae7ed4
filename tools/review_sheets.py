#!/usr/bin/env python3
"""Draws every example and 24 random creatures, at rest and moving, for an art review. Needs ffmpeg.

Each creature gets four cells: at rest, on its way, at its blow, and dead. Ten creatures make a sheet.
"""
import argparse
import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
A_SHEET = 10


def poses(clips: dict[str, Any]) -> list[str]:
    going = next((name for name in ("run", "walk", "swim", "fly") if name in clips), "idle")
    chosen = ["idle@0", f"{going}@{clips[going]['frames'] // 4}", "idle@0", "idle@0"]
    if "attack" in clips:
        blows = [event["time"] for event in clips["attack"]["events"] if event["name"] == "blow"]
        chosen[2] = f"attack@{round(30 * blows[0]) if blows else clips['attack']['frames'] // 2}"
    if "death" in clips:
        chosen[3] = f"death@{clips['death']['frames']}"
    return chosen


def draw(program: str, creature: Path, work: Path, first_cell: int) -> None:
    glb = work / "creature.glb"
    glb.with_suffix(".manifest.json").unlink(missing_ok=True)  # or a failed build would draw the creature before
    subprocess.run([program, "build", str(creature), "--force", "-o", str(glb)], stdout=subprocess.DEVNULL)
    manifest = json.loads(glb.with_suffix(".manifest.json").read_text())
    # Only its file says which head a body with sockets wears.
    source = creature if manifest["sockets"] else glb
    for cell, (pose, angle) in enumerate(zip(poses(manifest["clips"]), ("40,10", "80,8", "55,10", "55,25"))):
        picture = work / f"{first_cell + cell}.png"
        subprocess.run([program, "sheet", str(source), "--pose", pose, "--angle", angle, "--size", "240",
                        "-o", str(picture)], check=True, stdout=subprocess.DEVNULL)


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
        for seed in range(given.first_seed, given.first_seed + 24):
            creatures.append(work / f"seed{seed}.jsonc")
            creatures[-1].write_bytes(subprocess.check_output([given.program, "random", "--seed", str(seed)]))
        for index, creature in enumerate(creatures):
            draw(given.program, creature, work, 4 * index)
            print(f"sheet {index // A_SHEET + 1}: {creature.stem}")
        subprocess.run(["ffmpeg", "-v", "error", "-y", "-i", str(work / "%d.png"), "-vf", f"tile=8x{A_SHEET // 2}",
                        "-fps_mode", "passthrough", str(given.folder / "review%d.png")], check=True)


if __name__ == "__main__":
    main()
