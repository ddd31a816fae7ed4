"""Imports creatures into three.js, Blender and Godot 3, and checks what each engine made of them.

Usage: check.py [--pictures DIR] [ENGINE...]     from the root of the checkout, with a display for Godot

Each engine's probe takes a request, loads every creature as examples/engines does, and writes NAME.reading.json:
    bones    {name: parent or null}          clips    {name: seconds}
    maps     {colour, normal, roughness: side in texels}
    idle     every skinned vertex and socket in the first frame of idle, as a flat list
    walk     the same after the request's `seconds` of walking
"""
import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, Callable

import numpy as np

from glb import Array, Glb

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
# The human has sockets, the frog uneven travel, and the Sack a scaled root.
EXAMPLES = ("monster", "wolf", "wyvern", "human", "frog", "sack")
# A copy of the frog, whose walk also turns and climbs.
WINDING = "winding"
# Each spoiled copy must fail just these checks, in every engine.
SPOILED = {"swollen": {"size", "pose"}, "mangled": {"bones", "clips", "maps", "pose"}}
MOST_SIZE_ERROR = 0.002  # as shares of the creature's greatest extent
MOST_POSE_ERROR = 0.002
MOST_CLIP_ERROR = 0.001  # seconds


def spoil(folder: Path, source: str) -> None:
    swollen = Glb(folder / f"{source}.glb")
    for mesh in swollen.tree["meshes"]:
        swollen.stored(mesh["primitives"][0]["attributes"]["POSITION"])[:] *= 1.02
    swollen.write(folder / "swollen.glb")

    mangled = Glb(folder / f"{source}.glb")
    nodes = {node["name"]: index for index, node in enumerate(mangled.tree["nodes"])}
    mangled.tree["nodes"][nodes["Jaw"]]["name"] = "Chin"
    mangled.tree["animations"].remove(mangled.clip("hit"))
    for material in mangled.tree["materials"]:
        del material["normalTexture"]
        material["name"] = "mangled_skin"
    walk = mangled.clip("walk")
    knee = next(one for one in walk["channels"] if one["target"] == {"node": nodes["LeftLowerLeg"], "path": "rotation"})
    keys = mangled.stored(walk["samplers"][knee["sampler"]]["output"])
    keys[:] = np.roll(keys, len(keys) // 4, axis=0)
    mangled.write(folder / "mangled.glb")
    for name in SPOILED:
        shutil.copy(folder / f"{source}.manifest.json", folder / f"{name}.manifest.json")


def wind(folder: Path) -> None:
    glb, manifest = Glb(folder / "frog.glb"), json.loads((folder / "frog.manifest.json").read_text())
    seconds = manifest["clips"]["walk"]["seconds"]
    for walk in (glb.clip("walk")["extras"], manifest["clips"]["walk"]):
        walk["turn"] = [[0, 0], [seconds / 3, 50], [seconds, 70]]
        walk["travel"] = [[time, x, z / 2, z] for time, x, _, z in walk["travel"]]
    glb.write(folder / f"{WINDING}.glb")
    (folder / f"{WINDING}.manifest.json").write_text(json.dumps(manifest))


def run(*words: str | Path, **variables: str) -> None:
    done = subprocess.run(words, env=os.environ | variables, timeout=400, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, text=True, errors="replace")
    if done.returncode or "SCRIPT ERROR" in done.stdout:
        sys.exit(f"{done.stdout[-3000:]}\nerror: {words[0]} failed, with status {done.returncode}")


def probe_three(folder: Path) -> None:
    (folder / "node_modules").symlink_to(ROOT / "tools" / "node_modules")
    run("node", HERE / "probe_three.mjs", folder)


def probe_blender(folder: Path) -> None:
    # Debian's Blender takes its Python from the PATH, and needs the system's.
    run("blender", "--background", "--factory-startup", "--python-exit-code", "1", "--python",
        HERE / "probe_blender.py", "--", folder, PATH="/usr/bin:" + os.environ["PATH"], HOME=str(folder))


def probe_godot(folder: Path) -> None:
    godot = ["godot3", "--path", str(folder), "--audio-driver", "Dummy"]
    home = {"HOME": str(folder / ".home")}
    # With Godot's own default, materials are files that go by name, and creatures must still wear their own.
    project = folder / "project.godot"
    project.write_text(project.read_text().replace('"materials/storage": 0,\n', ""))
    # Only the editor imports, and with --quit it may hang as it closes. It writes an .md5 last for each file.
    with subprocess.Popen([*godot, "--editor", "--video-driver", "GLES2"], env=os.environ | home,
                          stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as editor:
        deadline = time.monotonic() + 300
        while (len(list(folder.glob(".import/*.glb-*.md5"))) < len(list(folder.glob("*.glb")))
               and editor.poll() is None and time.monotonic() < deadline):
            time.sleep(0.2)
        editor.kill()
    if lacking := [name for name in EXAMPLES if not (folder / f"{name}_skin.material").exists()]:
        sys.exit(f"error: Godot made no material of their own for {', '.join(lacking)}")
    shutil.copy(HERE / "probe_godot.gd", folder)
    run(*godot, "--resolution", "800x600", "--script", "probe_godot.gd", **home)


PROBES = {"three": probe_three, "blender": probe_blender, "godot": probe_godot}


def furthest_apart(some: Array, others: Array) -> float:
    """The greatest distance from a point of either set to the other set. Engines may reorder and merge vertices."""
    nearest_other, nearest_some = [], np.full(len(others), np.inf)
    for block in np.array_split(some, len(some) // 256 + 1):
        squares = (block ** 2).sum(1)[:, None] + (others ** 2).sum(1) - 2 * block @ others.T
        nearest_other.append(squares.min(1).max())
        nearest_some = np.minimum(nearest_some, squares.min(0))
    return float(np.sqrt(max(0, *nearest_other, nearest_some.max())))


def travelled(clip: Any, seconds: float) -> Array:
    if "travel" not in clip:
        return np.array([0, 0, clip["speed"] * seconds])
    times, *axes = np.transpose(clip["travel"])
    return np.array([np.interp(seconds, times, axis) for axis in axes])


def carried(points: Array, clip: Any, seconds: float) -> Array:
    """Where a game has the points by then: it turns the creature, and then moves it."""
    angle = np.radians(np.interp(seconds, *np.transpose(clip.get("turn", [[0, 0]]))))
    cos, sin = np.cos(angle), np.sin(angle)
    return np.array(points @ np.array([[cos, 0, -sin], [0, 1, 0], [sin, 0, cos]]) + travelled(clip, seconds))


def as_godot_spells(bone: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[0-9])(?=[A-Z])", "_", bone).lower()


def judge(reading: Any, manifest: Any, built: Glb, walked: Array,
          spell: Callable[[str], str]) -> dict[str, tuple[bool, str]]:
    """For each check, whether it passed and what was found."""
    size = np.array([manifest["width"], manifest["height"], manifest["length"]])
    # The manifest's size leaves out the fur.
    size += np.ptp(built.posed_points("idle", 0), axis=0) - np.ptp(built.posed_points("idle", 0, "fur"), axis=0)
    size_error = np.abs(np.ptp(np.reshape(reading["idle"], (-1, 3)), axis=0) - size).max()
    pose_error = furthest_apart(np.reshape(reading["walk"], (-1, 3)), walked)
    bones = {spell(bone["name"]): bone["parent"] and spell(bone["parent"]) for bone in manifest["bones"]}
    odd_bones = sorted({name for name, _ in bones.items() ^ reading["bones"].items()})
    clips = {name: clip["seconds"] for name, clip in manifest["clips"].items()}
    odd_clips = [name for name in sorted(clips.keys() | reading["clips"].keys())
                 if abs(clips.get(name, -1) - reading["clips"].get(name, -1)) > MOST_CLIP_ERROR]
    odd_maps = [name for name in ("colour", "normal", "roughness") if reading["maps"].get(name) != manifest["texture"]]
    return {
        "size": (size_error <= MOST_SIZE_ERROR * size.max(), f"{1000 * size_error:.2f} mm"),
        "bones": (not odd_bones, " ".join(odd_bones) or str(len(bones))),
        "clips": (not odd_clips, " ".join(odd_clips) or str(len(clips))),
        "maps": (not odd_maps, " ".join(odd_maps) or str(manifest["texture"])),
        "pose": (pose_error <= MOST_POSE_ERROR * size.max(), f"{1000 * pose_error:.2f} mm"),
    }


def check_engine(engine: str, built: Path, pictures: Path | None) -> int:
    """Gives the number of creatures that did not fare as they should."""
    folder = built.parent / engine
    shutil.copytree(ROOT / "examples" / "engines" / engine, folder)
    shutil.copytree(built, folder, dirs_exist_ok=True)
    manifests = {name: json.loads((built / f"{name}.manifest.json").read_text())
                 for name in (*EXAMPLES, WINDING, *SPOILED)}
    # The games go once round the loop and travel. Blender plays a clip once, on the spot.
    laps, into_lap = int(engine != "blender"), 0.4
    request = [{"name": name, "seconds": laps * manifest["clips"]["walk"]["seconds"] + into_lap,
                "picture": str(pictures.resolve() / f"{engine}_{name}.png") if pictures and name in EXAMPLES else ""}
               for name, manifest in manifests.items()]
    (folder / "request.json").write_text(json.dumps(request))
    PROBES[engine](folder)
    wrong = 0
    for name, manifest in manifests.items():
        whole = Glb(built / f"{manifest['name']}.glb")
        walked = whole.posed_points("walk", into_lap)
        walk = manifest["clips"]["walk"]
        if laps:
            walked = carried(carried(walked, walk, into_lap), walk, walk["seconds"])
        reading = json.loads((folder / f"{name}.reading.json").read_text())
        verdicts = judge(reading, manifest, whole, walked, as_godot_spells if engine == "godot" else lambda bone: bone)
        right = {check for check, (passed, _) in verdicts.items() if not passed} == SPOILED.get(name, set())
        wrong += not right
        found = ", ".join(f"{check} {'' if passed else 'fails: '}{what}" for check, (passed, what) in verdicts.items())
        print(f"{'as expected' if right else 'WRONG':11} {engine:8} {name:8} {found}", flush=True)
    return wrong


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("engines", nargs="*", default=list(PROBES))
    parser.add_argument("--pictures", type=Path, help="also render each example in each engine, into this folder")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        built, sinew = Path(scratch) / "built", ROOT / "build" / "sinew"
        run(sinew, "build", *(ROOT / "examples" / f"{name}.jsonc" for name in EXAMPLES), "-o", f"{built}/")
        spoil(built, EXAMPLES[0])
        wind(built)
        if given.pictures:
            given.pictures.mkdir(parents=True, exist_ok=True)
        return int(sum(check_engine(engine, built, given.pictures) for engine in given.engines) > 0)


if __name__ == "__main__":
    sys.exit(main())
