"""Times builds of ten times the balls, triangles, texels, frames and files. Alone, it prints each stage's growth."""
import argparse
import json
import math
import random
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from timing import PROGRAM, ROOT, SHARED, Case, Command, build_command, print_table

MONSTER = ROOT / "examples" / "monster.jsonc"
TAKE = SHARED / "clips" / "cmu_punch.bvh"
BALLS_IN_THE_EXAMPLE = 41
MODEL_TRIANGLES = 30000

Maker = Callable[[Path, Path, int], Command]


def write_creature(path: Path, base: Path, **keys: object) -> Path:
    path.write_text(json.dumps({"sinew": 1, "extends": str(base), **keys}))
    return path


def with_tree(program: Path, scratch: Path, count: int) -> Command:
    """The example's ball tree, with lumps on its belly until it has `count`."""
    dice, lumps = random.Random(1), {}
    for i in range(count - BALLS_IN_THE_EXAMPLE):
        around, along = dice.uniform(0.2, 1.6), dice.uniform(-0.5, 0.5)
        lumps[f"lump {i}"] = {"size": 0.04, "parent": "belly", "at": [
            0.24 * math.sin(around) * math.cos(along), 0.72 + 0.24 * math.cos(around) * math.cos(along),
            -0.12 + 0.24 * math.sin(along)]}
    creature = write_creature(scratch / f"tree{count}.jsonc", ROOT / "examples" / "balls.jsonc", balls=lumps)
    return build_command(program, [creature], scratch, "--draft")


def with_flesh(program: Path, scratch: Path, count: int) -> Command:
    """The Monster with `count` more balls of one size, in mirrored rows of two, each placed on the skin so far."""
    dice, lumps = random.Random(1), {}
    for i in range(count // 4):
        around = dice.uniform(0.2, math.pi - 0.2)
        lumps[f"lump {i}"] = {"on": dice.choice(["Spine", "Chest", "UpperArm", "LowerArm", "UpperLeg", "LowerLeg"]),
                              "along": [dice.uniform(0.2, 0.5), dice.uniform(0.5, 0.8)], "count": 2,
                              "shape": "ball", "size": 0.1, "on_skin": True, "lift": -0.15,
                              "offset": [0.8 * math.sin(around), 0, 0.8 * math.cos(around)]}
    creature = write_creature(scratch / f"flesh{count}.jsonc", MONSTER, flesh=lumps)
    return build_command(program, [creature], scratch, "--draft")


def with_triangles(program: Path, scratch: Path, count: int) -> Command:
    return build_command(program, [MONSTER], scratch, "--triangles", str(count))


def with_texels(program: Path, scratch: Path, count: int) -> Command:
    return build_command(program, [MONSTER], scratch, "--texture", str(math.isqrt(count)))


def with_frames(program: Path, scratch: Path, count: int) -> Command:
    return build_command(program, [MONSTER], scratch, "--set", f"motion.clips.idle.frames={count}")


def with_take(program: Path, scratch: Path, count: int) -> Command:
    """Adds a BVH of `count` frames at the take's own rate, playing it forwards and backwards in turn."""
    skeleton, motion = TAKE.read_text().split("MOTION", 1)
    _, frame_time, _t_pose, *rows = motion.strip().splitlines()
    there_and_back = rows + rows[-2:0:-1]
    body = "\n".join(there_and_back[i % len(there_and_back)] for i in range(count))
    target = scratch / f"{count}.bvh"
    target.write_text(f"{skeleton}MOTION\nFrames: {count}\n{frame_time}\n{body}\n")
    return build_command(program, [MONSTER], scratch, "--clip", f"extra={target}")


def with_bare_model(program: Path, scratch: Path, count: int) -> Command:
    """The Monster's own GLB of `count` triangles, with its rig ignored."""
    model = scratch / f"model{count}.glb"
    subprocess.run([program, "build", MONSTER, "-o", model, "--triangles", str(count), "--texture", "64", "--force"],
                   capture_output=True, check=False)
    return [program, "animate", model, "--rerig", "-o", f"{scratch}/out/", "--json", "--force"]


def with_files(program: Path, scratch: Path, count: int) -> Command:
    return build_command(program, [write_creature(scratch / f"file{i}.jsonc", MONSTER, seed=i) for i in range(count)],
                         scratch)


# Balls grow in drafts, where no maps or clips hide their cost.
# What grows, its two sizes, and how to build with that much of it.
SERIES: list[tuple[str, int, int, Maker]] = [
    ("balls in a draft's tree", 50, 500, with_tree),
    ("balls of a draft's flesh", 380, 3800, with_flesh),
    ("triangles", 20000, 200000, with_triangles),
    ("texels", 1024 ** 2, 4096 ** 2, with_texels),
    ("frames of a built-in clip", 1500, 15000, with_frames),
    ("frames of a clip file", 6000, 60000, with_take),
    ("triangles of a bare model", MODEL_TRIANGLES, 10 * MODEL_TRIANGLES, with_bare_model),
    ("files", 4, 40, with_files),
]


@dataclass
class Growth:
    name: str
    sizes: tuple[int, int]
    small: Case
    large: Case

    def tenfold(self, small: float, large: float) -> float:
        """The factor for ten times the size, where the two sizes are further apart than that."""
        return math.pow(large / small, 1 / math.log10(self.sizes[1] / self.sizes[0]))

    @property
    def time(self) -> float:
        return self.tenfold(self.small.wall, self.large.wall)

    @property
    def memory(self) -> float:
        return self.tenfold(self.small.mebibytes, self.large.mebibytes)

    def stage_growths(self) -> list[tuple[float, str, float, float]]:
        """Steepest first, of the stages that take a twentieth of the larger build or more."""
        pairs = {stage: (statistics.median(self.small.stages[stage]), statistics.median(seconds))
                 for stage, seconds in self.large.stages.items()}
        whole = pairs.pop("total")[1]
        return sorted(((self.tenfold(max(small, 1e-4), large), stage, small, large)
                       for stage, (small, large) in pairs.items() if large > whole / 20), reverse=True)


def measure_growths(program: Path, scratch: Path, rounds: int, only: str = "",
                    flags: tuple[str, ...] = ()) -> list[Growth]:
    growths = []
    for name, fewer, more, make in SERIES:
        if only not in name:
            continue
        if make is with_take and not TAKE.is_file():
            print(f"skipped the {name}: ../shared/clips is absent")
            continue
        small, large = (Case(f"{count} {name}", [*make(program, scratch, count), *flags]) for count in (fewer, more))
        cases = [small, large]
        for case in cases:
            case.warm_up(scratch)
        for case in rounds * cases:
            case.measure()
        growths.append(Growth(name, (fewer, more), small, large))
    return growths


def print_growths(growths: list[Growth]) -> None:
    print_table(["What grows", "From and to", "Seconds", "Time for ten times", "Peak MiB", "Memory for ten times"],
                ([each.name, f"{each.sizes[0]:,} to {each.sizes[1]:,}",
                  f"{each.small.wall:.2f} to {each.large.wall:.2f}", f"{each.time:.1f}",
                  f"{each.small.mebibytes:.0f} to {each.large.mebibytes:.0f}", f"{each.memory:.1f}"]
                 for each in growths))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="part of a row's name, such as frames")
    parser.add_argument("--program", type=Path, default=PROGRAM)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        growths = measure_growths(given.program, Path(folder), 1, given.only, ("--threads", "1"))
    print_growths(growths)
    print_table(["What grows, on one thread", "Stage", "Seconds", "Time for ten times"],
                ([each.name, stage, f"{small:.3f} to {large:.3f}", f"{factor:.1f}"]
                 for each in growths for factor, stage, small, large in each.stage_growths()))


if __name__ == "__main__":
    main()
