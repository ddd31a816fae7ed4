"""Times the benchmark's work in this build and in another, taking turns, and prints how much slower this one is.

The other is the build folder of an earlier checkout. Both need the targets `sinew` and `bench_crowd`.
"""
import argparse
import json
import statistics
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from bench import sinew_cases
from crowd import CLIP, CREATURES
from scaling import MONSTER, SERIES
from timing import ROOT, Command, build_command, print_table, run_timed

CROWD_FRAMES = 40
# A row's name, how many turns it gets, and what gives its seconds.
Row = tuple[str, int, Callable[[], float]]


def wall(command: Command) -> float:
    run = run_timed(command)
    if run.done.returncode > 1:
        raise SystemExit(f"error: {command[0]} ended with status {run.done.returncode}:\n{run.done.stderr}")
    return run.wall


def quickest_frame(command: Command, key: str) -> float:
    return float(min(json.loads(subprocess.run(command, check=True, capture_output=True).stdout)[key]))


def rows_of(build: Path, scratch: Path) -> Iterator[Row]:
    program, glb = build / "sinew", scratch / "out" / "monster.glb"
    scratch.mkdir()
    wall(build_command(program, [MONSTER], scratch))
    for name, case in sinew_cases(program, MONSTER, scratch).items():
        yield name, 41, partial(wall, case.command)
    posing: Command = [build / "bench_crowd", glb, CLIP, str(CREATURES), str(CROWD_FRAMES)]
    yield "sampling a crowd", 5, partial(quickest_frame, posing, "seconds")
    yield "a crowd walking over hills", 5, partial(quickest_frame, posing, "walking")
    yield "a sheet", 3, partial(wall, [program, "sheet", glb, "-o", scratch / "sheet.png"])
    for index, (name, _, more, make) in enumerate(SERIES):
        folder = scratch / str(index)
        folder.mkdir()
        yield f"{more:,} {name}", 3, partial(wall, make(program, folder, more))


def compare(ours: Row, theirs: Row) -> list[str]:
    turns = [(ours[2](), theirs[2]()) for _ in range(ours[1])]
    now, before = (statistics.median(times) for times in zip(*turns, strict=True))
    return [ours[0], f"{1000 * before:,.2f}", f"{1000 * now:,.2f}", f"{100 * (now / before - 1):+.1f} %"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="the other build folder")
    parser.add_argument("--only", default="", help="only the rows whose names hold this")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        pairs = zip(rows_of(ROOT / "build", Path(folder) / "ours"), rows_of(asked.other, Path(folder) / "theirs"),
                    strict=True)
        print_table(["Work", "Other, ms", "This, ms", "Change"],
                    (compare(ours, theirs) for ours, theirs in pairs if asked.only in ours[0]))


if __name__ == "__main__":
    main()
