#!/usr/bin/env python3
"""Measures the skeletons that are found in bare meshes.

    autorig.py artists [OPTION...]               other makers' models in ../shared, against their own rigs
    autorig.py random FIRST COUNT [OPTION...]    Sinew's random creatures, against their manifests

The options are autorig_probe's, as in turn=0,70,0 or scale=100. Run it from the root of the checkout.
"""
import json
import math
import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

Json = dict[str, Any]
PROBE = os.environ.get("SINEW_PROBE", "build/autorig_probe")
SINEW = os.environ.get("SINEW", "build/sinew")
WORK = Path(os.environ.get("SINEW_WORK", "build/autorig"))
SHARED = Path("../shared")
KINDS = ("leg", "arm", "wing", "fin")
WORST_MEAN = 5.0  # per cent of a model's longest side
LEAST_RIGHT = 0.95
LEAST_RIGHT_TURNED = 0.9  # a heap or a snake has little to show its front by
BARE = {
    "mannequin_unrigged.glb": {"leg": 2, "arm": 2},
    "koala_unrigged.obj": {"leg": 4},
    "scorpion_unrigged.obj": {"leg": 8, "arm": 2},
    "fish_unrigged.obj": {"fin": 2},
}


def probe(model: Path, options: list[str]) -> Json:
    run = subprocess.run([PROBE, str(model), *options], capture_output=True, check=True, timeout=60)
    found: Json = json.loads(run.stdout)
    return found


def limb_counts(found: Json) -> dict[str, int]:
    return dict(Counter(limb["kind"] for limb in found.get("limbs", []) if limb["kind"] in KINDS))


def faces(found: Json, front: list[float]) -> bool:
    return "up" in found and found["up"][1] > 0.9 and sum(a * b for a, b in zip(found["front"], front)) > 0.9


def both_sides(limbs: list[list[Any]], joints: Json) -> list[list[Any]]:
    """Adds the right twin of each limb whose names differ from the left's only by a letter."""
    def right(name: str | None) -> str | None:
        return name and re.sub(r"(?<=[._])[lL](?=$|_)", lambda letter: "r" if letter[0] == "l" else "R", name)
    twins = [[limb[0], *map(right, limb[1:])] for limb in limbs]
    return limbs + [twin for twin in twins if twin not in limbs and twin[1] in joints]


def main_joints(limb: Json) -> list[list[float]]:
    """The root, the knee or elbow, and the end: a wrist, an ankle over a sole, a paw, or else the tip."""
    line = limb["line"][limb["girdle"]:]
    end = 2 if limb["kind"] == "arm" or (limb["toes"] and limb["upright"]) else -2 if limb["toes"] else -1
    return [line[0], line[1], line[end]]


def joint_errors(found: Json, artist: Json) -> list[float]:
    """A limb that was not found is measured from the hips."""
    joints, hips = found["joints"], found["spine"][0]
    tails = [limb["line"][-1] for limb in found["limbs"] if limb["kind"] == "tail"]
    ours = {"hips": hips, "head": found["heads"][0]["skull"][0], "tail": tails[-1] if tails else hips}
    errors = [math.dist(at, joints[artist[name]]) for name, at in ours.items() if name in artist]
    trunk = [b - a for a, b in zip(hips, found["spine"][-1])]
    upright = sum(a * b for a, b in zip(trunk, found["up"])) > 0.8 * math.hypot(*trunk)
    for kind, *names in both_sides(artist["limbs"], joints):
        lines = [main_joints(limb | {"upright": upright}) for limb in found["limbs"] if limb["kind"] == kind]
        errors += min(([math.dist(at, joints[name]) for at, name in zip(line, names) if name]
                       for line in lines or [[hips] * 3]), key=sum)
    return [100 * error / found["size"] for error in errors]


def artists(options: list[str]) -> bool:
    if not SHARED.is_dir():
        print("skipped: ../shared is absent")
        return True
    passed, means = True, []
    print("| File | Legs | Legs found | Other limbs found | Mean error | Worst joint |\n|---|---|---|---|---|---|")
    for name, artist in json.loads(Path("tests/data/artists_joints.json").read_text()).items():
        found = probe(SHARED / name, options)
        if "error" in found:
            print(f"| `{Path(name).name}` | {found['error']} |")
            passed = False
            continue
        legs = sum(limb[0] == "leg" for limb in both_sides(artist["limbs"], found["joints"]))
        counts, errors = limb_counts(found), joint_errors(found, artist)
        means.append(sum(errors) / len(errors))
        others = ", ".join(f"{counts[kind]} {kind}s" for kind in KINDS[1:] if kind in counts)
        right = counts.get("leg", 0) == legs and faces(found, artist.get("front", [0, 0, 1]))
        print(f"| `{Path(name).name}` | {legs} | {counts.get('leg', 0)} | {others} | {means[-1]:.1f} % | "
              f"{max(errors):.1f} % |" + ("" if right else " wrong"))
        passed &= right
    mean = sum(means) / max(len(means), 1)
    print(f"The mean over the files is {mean:.1f} %, and {sum(own <= WORST_MEAN for own in means)} are within "
          f"{WORST_MEAN:.0f} %")
    passed &= mean <= WORST_MEAN
    for name, wanted in BARE.items():
        found = probe(SHARED / "meshes" / name, options)
        right = limb_counts(found) == wanted and faces(found, [0, 0, 1])
        print(f"{name}: {limb_counts(found)}" + ("" if right else " wrong"))
        passed &= right
    return passed


def random_creature(seed: int) -> tuple[Path, Json]:
    model, text = WORK / f"{seed}.glb", WORK / f"{seed}.jsonc"
    if not model.exists():
        WORK.mkdir(parents=True, exist_ok=True)
        text.write_bytes(subprocess.run([SINEW, "random", "--seed", str(seed)], capture_output=True, check=True).stdout)
        subprocess.run([SINEW, "build", str(text), "-o", str(model), "--force", "--texture", "64", "--threads", "1",
                        "--set", "motion.set=null"], capture_output=True, check=False)
    return model, json.loads(model.with_suffix(".manifest.json").read_text())


def kind_of(limb: Json) -> str:
    if limb["role"] != "arm":
        return str(limb["role"])
    return "wing" if "flight" in limb["modes"] else "fin" if "swim" in limb["modes"] else "arm"


def random(first: int, count: int, options: list[str]) -> bool:
    right = heads = jaws = 0
    for seed in range(first, first + count):
        model, manifest = random_creature(seed)
        found = probe(model, options)
        wanted = dict(Counter(kind for kind in map(kind_of, manifest["limbs"]) if kind in KINDS))
        if limb_counts(found) == wanted and faces(found, [0, 0, 1]):
            right += 1
        else:
            print(f"seed {seed}: has {wanted}; found {found.get('error') or limb_counts(found)}"
                  + ("" if faces(found, [0, 0, 1]) else ", and not the way that it faces"))
        heads += len(found.get("heads", [])) == len(manifest["heads"])
        jaws += any(head["jaw"] for head in found.get("heads", [])) == bool(manifest["jaws"])
    print(f"Of {count} seeds from {first}, {right} have the right limbs and face the right way, "
          f"{heads} the right number of heads, and {jaws} a jaw if and only if they had one")
    return right >= (LEAST_RIGHT_TURNED if any(word.startswith("turn=") for word in options) else LEAST_RIGHT) * count


def main(words: list[str]) -> int:
    if words[:1] == ["artists"]:
        return 0 if artists(words[1:]) else 1
    if words[:1] == ["random"] and len(words) >= 3:
        return 0 if random(int(words[1]), int(words[2]), words[3:]) else 1
    print(__doc__, file=sys.stderr)
    return 2


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
