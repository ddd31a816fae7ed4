"""Draws ball trees as the players of a creature editor do, and counts how many build.

    drawn.py write SEED FILE                  one tree
    drawn.py sweep FIRST COUNT [--least 99]   builds each with its own clips; fails if under that percentage pass

A player knows no anatomy: knees bend any way or not at all, hips sit anywhere on the trunk, neighbours touch, and
nothing is balanced. Only Random.random() is used, since Python promises the same numbers from it in every version.
"""
import argparse
import json
import math
import os
import random
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Sequence, TypeVar

Point = tuple[float, float, float]
Option = TypeVar("Option")
SECONDS = 120
CRASH = "crash"


@dataclass(frozen=True)
class Build:
    """Factors on an ordinary body."""
    name: str
    leg_length: float = 1
    limb_girth: float = 1
    trunk_girth: float = 1
    front_girth: float = 1
    head: float = 1
    lopsided: bool = False


BUILDS = [Build("ordinary"), Build("ordinary"), Build("ordinary"), Build("lopsided", lopsided=True),
          Build("stubby", leg_length=0.45, limb_girth=1.25, trunk_girth=1.25),
          Build("spindly", leg_length=1.5, limb_girth=0.6, trunk_girth=0.8),
          Build("top-heavy", limb_girth=0.85, front_girth=1.6, head=1.25)]


@dataclass
class Ball:
    at: Point
    size: float
    parent: int | None
    mark: str = ""


def step(start: Point, way: Point, length: float = 1) -> Point:
    return start[0] + way[0] * length, start[1] + way[1] * length, start[2] + way[2] * length


def heading(rise: float, out: float = 0) -> Point:
    """Forward, raised and then turned to the left by these degrees."""
    up, aside = math.radians(rise), math.radians(out)
    return math.cos(up) * math.sin(aside), math.sin(up), math.cos(up) * math.cos(aside)


class Player:
    def __init__(self, seed: int) -> None:
        self.dice = random.Random(seed)
        self.balls: list[Ball] = []
        self.build = self.pick(BUILDS)
        self.leg_pairs = self.pick([0, 1, 1, 2, 2, 2, 3, 4])
        self.upright = self.chance({0: 0.25, 1: 0.55}.get(self.leg_pairs, 0))
        self.draws_digits = self.chance(0.15)
        self.girth = self.between(0.14, 0.31)
        self.legs = 0

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self.dice.random()

    def chance(self, share: float) -> bool:
        return self.dice.random() < share

    def pick(self, options: Sequence[Option]) -> Option:
        return options[int(self.dice.random() * len(options))]

    def add(self, at: Point, size: float, parent: int | None, mark: str = "") -> int:
        self.balls.append(Ball(at, size, parent, mark))
        return len(self.balls) - 1

    def draw_trunk(self) -> list[int]:
        count = max(self.pick([1, 2, 3, 3, 4, 4, 5]), self.leg_pairs) if self.leg_pairs else self.pick([2, 3, 4, 5, 7])
        count = min(count, 4) if self.upright else count
        radius = self.girth * self.build.trunk_girth
        apart = radius * self.between(1.0, 1.4)
        rise = self.between(62, 90) if self.upright else self.between(-5, 17) if self.leg_pairs else 0
        sizes = [radius * self.between(0.8, 1.25) * self.build.front_girth ** (i / max(count - 1, 1))
                 for i in range(count)]
        centres = [step((0, 0, 0), heading(rise), i * apart) for i in range(count)]
        clearance = self.between(0.22, 0.8) * self.build.leg_length if self.leg_pairs else 0
        lift = clearance - min(at[1] - size for at, size in zip(centres, sizes))
        if not self.leg_pairs:
            lift = self.pick([lift, radius])
        return [self.add(step(centres[i], (0, lift, 0)), sizes[i], i - 1 if i else None) for i in range(count)]

    def draw_head(self, chest: int, out: float = 0) -> None:
        last, rise = chest, self.between(60, 90) if self.upright else self.between(5, 60)
        thickness = self.girth * self.between(0.38, 0.62)
        for _ in range(self.pick([0, 0, 1, 1, 2, 3, 4]) + (2 if out else 0)):
            reach = self.balls[last].size + thickness * self.between(0.2, 0.7)
            last = self.add(step(self.balls[last].at, heading(rise, out), reach), thickness, last)
        size = self.girth * self.between(0.65, 1.2) * self.build.head
        reach = (self.balls[last].size + size) * self.between(0.65, 0.9)
        head = self.add(step(self.balls[last].at, heading(rise, out), reach), size, last, "head")
        at = self.balls[head].at
        if self.chance(0.92):
            self.add(step(at, heading(self.between(-28, -5)), size * self.between(0.8, 1.35)),
                     size * self.between(0.42, 0.76), head, "muzzle")
        if self.chance(0.12):
            self.add(step(at, heading(self.between(15, 45), self.between(25, 60)), 0.9 * size),
                     size * self.between(0.18, 0.35), head, "eye")
        if self.chance(0.15):
            way, last = heading(self.between(35, 70), self.between(70, 150)), head
            for n in range(self.pick([1, 2, 3])):
                last = self.add(step(at, way, size * (1.05 + 0.4 * n)), size * 0.3 * 0.65 ** n, last)

    def draw_digits(self, end: int, on_floor: bool) -> None:
        palm = self.balls[end]
        for out in self.pick([(-25, 25), (-35, 0, 35)]):
            x, y, z = step(palm.at, heading(-15, out), 1.9 * palm.size)
            self.add((x, 0.45 * palm.size if on_floor else y, z), 0.45 * palm.size, end)

    def draw_leg(self, on: int, side: int, sprawls: bool) -> None:
        trunk = self.balls[on]
        self.legs += 1 if self.build.lopsided else 2
        size = min(self.between(0.045, 0.155) * self.build.limb_girth, 0.62 * trunk.size)
        taper = self.pick([0.64, 0.64, self.between(0.45, 1.1)])
        hip = step(trunk.at, (side * self.between(0.6, 0.95), -self.between(0.2, 0.5), 0), trunk.size)
        out = self.between(0.3, 0.65) if sprawls else self.between(0, 0.12)
        foot = (hip[0] + side * out, size * taper, hip[2] + self.between(-0.08, 0.08))
        bend = self.pick([0, 1, 1, 1]) * self.between(-0.25, 0.25) * hip[1]
        joints = self.pick([0, 1, 1, 1, 1, 1, 2, 2, 4])
        last = self.add(hip, size, on)
        for n in range(1, joints + 1):
            share = n / (joints + 1)
            aside, down = (share ** 0.45, share ** 3) if sprawls else (share, share)
            zigzag = -0.7 if joints == 2 and n == 2 else math.sin(math.pi * share)
            at = (hip[0] + (foot[0] - hip[0]) * aside, hip[1] + (foot[1] - hip[1]) * down,
                  hip[2] + (foot[2] - hip[2]) * share + bend * zigzag)
            last = self.add(at, size * taper ** share, last)
        last = self.add(foot, size * taper, last)
        if self.draws_digits:
            self.draw_digits(last, True)

    def draw_arm(self, on: int, side: int) -> None:
        trunk = self.balls[on]
        size = min(self.between(0.045, 0.1) * self.build.limb_girth, 0.5 * trunk.size)
        at = step(trunk.at, (side * self.between(0.8, 0.95), self.between(0.1, 0.35), 0), trunk.size)
        rise, out = self.between(-65, 35), self.between(55, 95)
        length, bend = self.between(0.18, 0.42) * max(self.build.leg_length, 0.8), self.pick([0, 25, 35, 60])
        last = self.add(at, size, on)
        for n in range(1, self.pick([2, 2, 2, 3]) + 1):
            x, y, z = step(at, heading(rise, side * out), length)
            at, out = (x, max(y, 0.45 * trunk.at[1], 2 * size), z), max(out - bend, 10)
            last = self.add(at, size * 0.85 ** n, last)
        if self.draws_digits:
            self.draw_digits(last, False)

    def draw_tail(self, hips: int) -> None:
        last, size = hips, self.balls[hips].size * self.between(0.4, 0.72)
        rise = self.between(-15, 35) if self.leg_pairs else 0
        curl = self.pick([0, 0, self.between(-8, 22)]) if self.leg_pairs else 0
        reach = self.balls[hips].size * self.between(0.9, 1.3)
        for _ in range(self.pick([1, 2, 3, 3, 4, 4, 6])):
            x, y, z = step(self.balls[last].at, heading(rise, 180), reach)
            last = self.add((0, max(y, size), z), size, last)
            size, rise = max(size * 0.72, 0.02), rise + curl
        if self.chance(0.1):
            self.balls[last].size = min(2 * self.balls[last].size, self.balls[last].at[1])

    def draw_limbs(self, trunk: list[int]) -> None:
        free = list(trunk)
        bearers = [free.pop(0 if self.upright or self.chance(0.8) else len(free) // 2)] if self.leg_pairs else []
        if self.leg_pairs > 1:
            bearers.append(free.pop())
        while len(bearers) < self.leg_pairs:
            bearers.append(free.pop(self.pick(range(len(free)))))
        sprawl = self.pick([0, 0, 0.35, 1]) if not self.upright else 0.1
        # A lopsided body has each side drawn by itself, and may lack a limb.
        sides = (1, -1) if self.build.lopsided else (1,)
        for on in bearers:
            sprawls = self.chance(sprawl)
            for side in sides:
                if side == 1 or on == bearers[0] or self.chance(0.8):
                    self.draw_leg(on, side, sprawls)
        pairs = self.pick([0, 1, 1, 1, 2, 2] if self.upright else [0, 0, 0, 0, 0, 1, 1, 1, 2])
        pairs = self.pick([3, 4]) if self.chance(0.04) else pairs
        for n, on in enumerate(trunk[::-1][:pairs]):
            for side in sides:
                if side == 1 or n == 0 or self.chance(0.7):
                    self.draw_arm(on, side)

    def draw(self) -> None:
        trunk = self.draw_trunk()
        self.draw_head(trunk[-1])
        if self.chance(0.04):
            self.draw_head(trunk[-1], self.between(55, 75))
        self.draw_limbs(trunk)
        if self.chance(0.65):
            self.draw_tail(trunk[0])
        if not self.upright and self.chance(0.12):
            for on in trunk[:self.pick([1, 3])]:
                under = self.balls[on]
                self.add(step(under.at, (0, 0.9, 0), under.size), under.size * self.between(0.3, 0.55), on)


def drawn_by(seed: int) -> Player:
    player = Player(seed)
    player.draw()
    return player


def tree(seed: int) -> str:
    player = drawn_by(seed)
    lines = [f"// Tree {seed}: {player.build.name}, {'upright' if player.upright else 'level'}, "
             f"{player.leg_pairs} pairs of legs.", "{", '  "sinew": 1,', '  "balls": {']
    for index, ball in enumerate(player.balls):
        keys: dict[str, object] = {"at": [round(each, 3) + 0.0 for each in ball.at], "size": round(ball.size, 3)}
        if ball.parent is not None:
            keys["parent"] = f"b{ball.parent}"
        if ball.mark:
            keys["mark"] = ball.mark
        lines.append(f'    "b{index}": {json.dumps(keys)},')
    return "\n".join(lines + ["  },", "}", ""])


def count_feet(glb: Path) -> int:
    data = glb.read_bytes()
    nodes = json.loads(data[20:20 + int.from_bytes(data[12:16], "little")])["nodes"]
    return sum(node["name"].endswith("Foot") for node in nodes)


def faults(program: str, seed: int, folder: Path) -> dict[str, str]:
    """The first message for each code that fails, with its clip; none if the tree builds on all its legs."""
    file = folder / f"{seed}.jsonc"
    file.write_text(tree(seed))
    command = [program, "build", str(file), "-o", f"{folder}/", "--threads", "1", "--texture", "64", "--json"]
    try:
        run = subprocess.run(command, capture_output=True, text=True, timeout=SECONDS, check=False)
    except subprocess.TimeoutExpired:
        return {CRASH: f"still running after {SECONDS} s"}
    if run.returncode not in (0, 1, 2) or not run.stdout:
        return {CRASH: f"exit status {run.returncode}: {run.stderr[-300:]}"}
    found: dict[str, str] = {}
    for finding in json.loads(run.stdout)["findings"]:
        if finding["severity"] in ("error", "check"):
            clip = f" in {finding['clip']}" if finding.get("clip") else ""
            found.setdefault(finding["code"] + clip, finding["message"])
    if not run.returncode and (feet := count_feet(file.with_suffix(".glb"))) != drawn_by(seed).legs:
        found["misread"] = f"it has {feet} feet, and {drawn_by(seed).legs} legs were drawn"
    return found or ({CRASH: f"exit status {run.returncode} with no finding"} if run.returncode else {})


def sweep(options: argparse.Namespace) -> int:
    seeds = range(options.first, options.first + options.count)
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.jobs) as pool:
        folder = Path(options.keep or scratch)
        folder.mkdir(parents=True, exist_ok=True)
        results = list(pool.map(lambda seed: faults(options.program, seed, folder), seeds))
    tally = defaultdict(list)
    for seed, found in zip(seeds, results):
        for code, message in found.items():
            tally[code].append(seed)
            if options.verbose or code == CRASH:
                print(f"tree {seed}: {code}: {message}")
    for code, failed in sorted(tally.items(), key=lambda entry: (-len(entry[1]), entry[0])):
        print(f"{len(failed):4} {code}: {' '.join(map(str, failed))}")
    passed = sum(not found for found in results)
    print(f"{passed} of {len(seeds)} trees from {options.first} build")
    return 0 if seeds and 100 * passed >= options.least * len(seeds) and CRASH not in tally else 1


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    write = commands.add_parser("write")
    write.add_argument("seed", type=int)
    write.add_argument("file", type=Path)
    many = commands.add_parser("sweep")
    many.add_argument("first", type=int)
    many.add_argument("count", type=int)
    many.add_argument("--least", type=float, default=99, help="the percentage that must build")
    many.add_argument("--program", default="build/sinew")
    many.add_argument("--jobs", type=int, default=os.cpu_count(), help="builds at once")
    many.add_argument("--keep", metavar="FOLDER", help="leave the trees and their GLBs there")
    many.add_argument("--verbose", action="store_true", help="print each fault's message")
    options = parser.parse_args()
    if options.command == "sweep":
        return sweep(options)
    options.file.write_text(tree(options.seed))
    return 0


if __name__ == "__main__":
    sys.exit(main())
