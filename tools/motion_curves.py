#!/usr/bin/python3
"""Plots the knee, sole and hip curves of the human and the wolf beside artists' clips, as docs/pictures/curves.png.

Needs build/sinew, Debian's python3-matplotlib, and the judge and the clips in ../shared.
"""
import json
import math
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from matplotlib.figure import Figure

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
OUR_LEG = "LeftUpperLeg LeftLowerLeg LeftFoot LeftToes"
CURVES = ("knee bend, degrees", "ball of the foot, in leg lengths", "hip, in leg lengths")
Point = list[float]


class Reference(NamedTuple):
    label: str
    file: str
    leg: str  # hip, knee, ankle and ball
    clips: dict[str, str]


REFERENCES = {
    "human": [
        Reference("Quaternius", "ual.gltf", "DEF-thigh.L DEF-shin.L DEF-foot.L DEF-toe.L",
                  {"walk": "Walk_Loop", "run": "Jog_Fwd_Loop"}),
        Reference("KayKit", "kaykit.glb", "upperleg.l lowerleg.l foot.l toes.l",
                  {"walk": "Walking_A", "run": "Running_A"}),
    ],
    "wolf": [
        Reference("Mesh2Motion's fox", "m2m_fox.glb",
                  "Back_Leg_Upper_L Back_Leg_Lower_L Back_Leg_Ankle_L Back_Leg_Foot_1_L",
                  {"walk": "Walk", "run": "Run"}),
        Reference("Khronos's fox", "fox.glb", "b_LeftLeg01_015 b_LeftLeg02_016 b_LeftFoot01_017 b_LeftFoot02_018",
                  {"walk": "Walk", "run": "Run"}),
    ],
}


def bend(hip: Point, knee: Point, ankle: Point) -> float:
    thigh, shin, span = math.dist(hip, knee), math.dist(knee, ankle), math.dist(hip, ankle)
    return math.degrees(math.acos(min((span ** 2 - thigh ** 2 - shin ** 2) / (2 * thigh * shin), 1)))


def curves(file: Path, clip: str, leg: str) -> list[list[float]]:
    """One cycle, from when the foot is furthest forward. Heights are over their lowest."""
    shown = subprocess.run([SHARED / "judge/judge", "joints", file, clip], capture_output=True, check=True).stdout
    joints = json.loads(shown)["joints"]
    frames = list(zip(*(joints[name][:-1] for name in leg.split())))
    ahead = [ball[2] - hip[2] for hip, _, _, ball in frames]
    start = ahead.index(max(ahead))
    frames = frames[start:] + frames[:start + 1]
    length = sum(math.dist(a, b) for a, b in zip(frames[0], frames[0][1:]))

    def heights(joint: int) -> list[float]:
        lowest = min(frame[joint][1] for frame in frames)
        return [(frame[joint][1] - lowest) / length for frame in frames]

    return [[bend(*frame[:3]) for frame in frames], heights(3), heights(0)]


def main() -> None:
    figure = Figure(figsize=(12, 6.5), layout="constrained")
    columns = iter(figure.subplots(len(CURVES), 4, sharex=True, sharey="row").T)
    with tempfile.TemporaryDirectory() as work:
        for body, references in REFERENCES.items():
            glb = Path(work, f"{body}.glb")
            subprocess.run([ROOT / "build/sinew", "build", ROOT / f"examples/{body}.jsonc", "-o", glb], check=True)
            for gait in ("walk", "run"):
                lines = {each.label: curves(SHARED / "clips" / each.file, each.clips[gait], each.leg)
                         for each in references}
                lines["Sinew"] = curves(glb, gait, OUR_LEG)
                column = next(columns)
                for label, drawn in lines.items():
                    for axes, values in zip(column, drawn):
                        axes.plot([100 * f / (len(values) - 1) for f in range(len(values))], values, label=label,
                                  **({"color": "black", "linewidth": 2} if label == "Sinew" else {"linewidth": 1}))
                column[0].set_title(f"{body}: {gait}")
                column[1].legend(frameon=False, fontsize="small")
                column[-1].set_xlabel("% of the cycle")
    for axes, name in zip(figure.axes[::4], CURVES):
        axes.set_ylabel(name)
    figure.savefig(ROOT / "docs/pictures/curves.png", dpi=100)


if __name__ == "__main__":
    main()
