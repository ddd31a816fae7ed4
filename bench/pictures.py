"""Times `sinew sheet` beside the judge's sheet of the same GLB, and the rate at which `sinew film` draws."""
import argparse
import json
import re
import resource
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
JUDGE = ROOT.parent / "shared" / "judge" / "judge"


def run(command: list[str | Path]) -> tuple[float, float, str]:
    """Gives the seconds on the clock, the CPU seconds of the process and its children, and what it printed."""
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return time.perf_counter() - started, cpu, done.stdout


def time_sheets(program: Path, glb: Path, scratch: Path) -> None:
    commands: dict[str, list[str | Path]] = {"sinew sheet": [program, "sheet", glb, "-o", scratch / "sheet.png"]}
    if JUDGE.is_file() and shutil.which("chromium"):
        commands["judge look"] = [JUDGE, "look", glb, scratch / "judge.png"]
    else:
        print("skipped the judge's sheet: it needs chromium and ../shared/judge")
    for name, command in commands.items():
        print(f"{name:<34}{statistics.median(run(command)[0] for _ in range(3)):>7.2f} s")


def time_film(program: Path, name: str, cast: list[Path], shot: dict[str, object], scratch: Path) -> None:
    names = {glb.stem: str(glb) for glb in cast}
    shots = scratch / "shots.jsonc"
    shots.write_text(json.dumps({"cast": names, "shots": [{"show": list(names), "caption": name, **shot}]}))
    wall, cpu, said = run([program, "film", shots, "-o", scratch / "film.mp4"])
    frames = int(re.findall(r"(\d+) frames", said)[0])
    print(f"{'sinew film, ' + name:<34}{frames / wall:>7.1f} frames a second, {1000 * cpu / frames:.0f} ms of CPU each")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "sinew")
    program = parser.parse_args().program
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        cast = [scratch / f"{name}.glb" for name in ("sack", "boy", "beast", "monster")]
        for glb in cast:
            subprocess.run([program, "build", ROOT / "examples" / f"{glb.stem}.jsonc", "-o", glb, "--force"],
                           capture_output=True, check=False)
        print("\npictures of the Monster; whole processes, ffmpeg included")
        time_sheets(program, cast[-1], scratch)
        if not shutil.which("ffmpeg"):
            print("skipped the films: ffmpeg is absent")
            return
        time_film(program, "walking", cast[-1:], {"clip": "walk", "angle": 62, "seconds": 8}, scratch)
        time_film(program, "four in a line", cast, {"distance": 6.5, "angle": 14, "seconds": 8}, scratch)


if __name__ == "__main__":
    main()
