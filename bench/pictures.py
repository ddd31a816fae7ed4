"""Times `sinew sheet` beside the judge's sheet of the same GLB, and the rate at which `sinew film` draws."""
import argparse
import json
import re
import shutil
import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

from timing import PROGRAM, ROOT, SHARED, Command, Run, build_command, print_table, run_timed

JUDGE = SHARED / "judge" / "judge"


def run_checked(command: Command) -> Run:
    run = run_timed(command)
    run.done.check_returncode()
    return run


def time_sheet(command: Command) -> str:
    return f"{statistics.median(run_checked(command).wall for _ in range(3)):.1f} s"


def time_film(program: Path, cast: list[Path], shot: dict[str, object], scratch: Path) -> str:
    names = {glb.stem: str(glb) for glb in cast}
    shots = scratch / "shots.jsonc"
    shots.write_text(json.dumps({"cast": names, "shots": [{"show": list(names), "caption": "a caption", **shot}]}))
    run = run_checked([program, "film", shots, "-o", scratch / "film.mp4"])
    frames = int(re.findall(r"(\d+) frames", run.done.stdout)[0])
    return f"{frames / run.wall:.1f} frames a second"


def time_pictures(program: Path, scratch: Path) -> Iterator[list[str]]:
    names = ("sack", "boy", "beast", "monster")
    run_timed(build_command(program, [ROOT / "examples" / f"{name}.jsonc" for name in names], scratch))
    cast = [scratch / "out" / f"{name}.glb" for name in names]
    yield ["`sinew sheet` of the Monster", time_sheet([program, "sheet", cast[-1], "-o", scratch / "sheet.png"])]
    has_judge = JUDGE.is_file() and shutil.which("chromium")
    yield ["`judge look` at the Monster", time_sheet([JUDGE, "look", cast[-1], scratch / "judge.png"]) if has_judge
           else "needs chromium and ../shared/judge"]
    if not shutil.which("ffmpeg"):
        yield ["`sinew film`", "needs ffmpeg"]
        return
    yield ["`sinew film` of the Monster walking",
           time_film(program, cast[-1:], {"clip": "walk", "angle": 62, "seconds": 6}, scratch)]
    yield ["`sinew film` of four creatures in a line",
           time_film(program, cast, {"distance": 6.5, "angle": 14, "seconds": 6}, scratch)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=PROGRAM)
    program = parser.parse_args().program
    with tempfile.TemporaryDirectory() as folder:
        print_table(["Pictures, as whole processes with ffmpeg", "By the clock"], time_pictures(program, Path(folder)))


if __name__ == "__main__":
    main()
