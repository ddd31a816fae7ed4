"""Times whole `sinew build` processes beside the scripted-Blender baseline. docs/speed.md gives the method."""
import argparse
import json
import os
import platform
import re
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
CLIPS = (("kaykit.glb", "#Unarmed_Melee_Attack_Punch_A"), ("cmu_punch.bvh", ""))
# Debian's Blender takes its Python from the first python3 on the PATH, and needs the system's.
ENVIRONMENT = {**os.environ, "PATH": "/usr/bin" + os.pathsep + os.environ.get("PATH", "")}


@dataclass
class Case:
    """A command that prints one line of JSON with its seconds by stage, and what its runs measured."""
    name: str
    command: list[str]
    walls: list[float] = field(default_factory=list)
    cpus: list[float] = field(default_factory=list)
    stages: dict[str, list[float]] = field(default_factory=dict)
    mebibytes: float = 0
    failed_checks: bool = False

    @property
    def wall(self) -> float:
        return statistics.median(self.walls)

    @property
    def cpu(self) -> float:
        return statistics.median(self.cpus)


def run(case: Case, wrapper: list[str]) -> dict[str, float]:
    """Runs a case once, and gives its seconds by stage. A build whose checks fail has still done all of its work."""
    done = subprocess.run(wrapper + case.command, capture_output=True, text=True, env=ENVIRONMENT, check=False)
    reports = [json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")]
    case.failed_checks = done.returncode == 1 and bool(reports) and bool(reports[-1].get("written"))
    if not reports or (done.returncode and not case.failed_checks):
        sys.exit(f"error: {case.name} ended with status {done.returncode}:\n{done.stderr}")
    seconds: dict[str, float] = reports[-1].get("seconds", reports[-1])
    return seconds


def warm_up(case: Case, scratch: Path) -> None:
    """Fills the file cache and measures memory. A direct child of Python would start with Python's peak as its own."""
    log = scratch / "peak.txt"
    run(case, ["/usr/bin/time", "--format=%M", f"--output={log}"])
    case.mebibytes = int(log.read_text().split()[-1]) / 1024


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(case: Case) -> None:
    cpu_before, started = children_cpu(), time.perf_counter()
    stages = run(case, [])
    case.walls.append(time.perf_counter() - started)
    case.cpus.append(children_cpu() - cpu_before)
    for stage, seconds in stages.items():
        case.stages.setdefault(stage, []).append(seconds)


def write_longer_take(source: Path, target: Path, frames: int) -> None:
    """Writes a BVH of the given length at the source's rate, playing its motion forwards and backwards in turn."""
    skeleton, motion = source.read_text().split("MOTION", 1)
    _, frame_time, _t_pose, *rows = motion.strip().splitlines()
    there_and_back = rows + rows[-2:0:-1]
    body = "\n".join(there_and_back[i % len(there_and_back)] for i in range(frames))
    target.write_text(f"{skeleton}MOTION\nFrames: {frames}\n{frame_time}\n{body}\n")


def sinew_cases(program: Path, creature: Path, scratch: Path) -> dict[str, Case]:
    flags: dict[str, list[str]] = {"full": [], "one thread": ["--threads", "1"], "draft": ["--draft"]}
    if (SHARED / "clips").is_dir():
        for name, clip in CLIPS:
            flags[f"with {name}"] = ["--clip", f"extra={SHARED / 'clips' / name}{clip}"]
        for frames in (1800, 18000):
            write_longer_take(SHARED / "clips" / "cmu_punch.bvh", scratch / f"{frames}.bvh", frames)
            flags[f"with {frames} frames"] = ["--clip", f"extra={scratch / f'{frames}.bvh'}"]
    else:
        print("skipped the imported clips: ../shared/clips is absent")
    build = [str(program), "build", str(creature), "-o", str(scratch / "sinew.glb"), "--json", "--force"]
    return {name: Case(name, build + more) for name, more in flags.items()}


def blender_case(scratch: Path) -> Case | None:
    script = SHARED / "peer" / "blender_ogre.py"
    if not script.is_file() or not shutil.which("blender"):
        print("skipped the baseline: it needs blender and ../shared/peer/blender_ogre.py")
        return None
    return Case("Blender", ["blender", "-b", "--factory-startup", "--python-exit-code", "1", "-P", str(script), "--",
                            str(scratch / "blender.glb")])


def describe_machine() -> str:
    facts = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", facts.read_text() if facts.exists() else "")
    return f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}"


def print_cases(cases: list[Case]) -> None:
    print(f"\n{'whole process':<22}{'median s':>9}{'least':>8}{'most':>8}{'CPU s':>8}{'peak MiB':>10}")
    for case in cases:
        print(f"{case.name:<22}{case.wall:>9.3f}{min(case.walls):>8.3f}{max(case.walls):>8.3f}{case.cpu:>8.3f}"
              f"{case.mebibytes:>10.1f}{'  (a check failed)' if case.failed_checks else ''}")


def print_stages(cases: list[Case]) -> None:
    print(f"\n{'seconds by stage':<22}" + "".join(f"{case.name:>12}" for case in cases))
    for stage in cases[0].stages:
        cells = (f"{statistics.median(case.stages[stage]):.4f}" if stage in case.stages else "-" for case in cases)
        print(f"{stage:<22}" + "".join(f"{cell:>12}" for cell in cells))


def print_comparisons(cases: dict[str, Case], blender: Case | None) -> None:
    full = cases["full"]
    print()
    if blender:
        print(f"Sinew is {blender.wall / full.wall:.1f} times as fast as Blender ({blender.cpu / full.cpu:.1f} in CPU "
              f"time), in {full.mebibytes:.0f} MiB against {blender.mebibytes:.0f}.")
    if "with 1800 frames" not in cases:
        return
    for name, _ in CLIPS:
        case = cases[f"with {name}"]
        print(f"One clip from {name} adds {case.wall / full.wall - 1:.0%} ({case.cpu / full.cpu - 1:.0%} in CPU time).")
    short, long = cases["with 1800 frames"], cases["with 18000 frames"]
    print(f"Ten times the frames take {long.wall / short.wall:.1f} times the time and "
          f"{long.mebibytes / short.mebibytes:.1f} times the memory.")
    if short.cpu > full.cpu:
        print(f"The clip's own share of the CPU time grows {(long.cpu - full.cpu) / (short.cpu - full.cpu):.1f} times.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "sinew")
    parser.add_argument("--creature", type=Path, default=ROOT / "examples" / "monster.jsonc")
    parser.add_argument("--rounds", type=int, default=3, help="each is one run of Blender and five of each build")
    parser.add_argument("--no-blender", action="store_true")
    given = parser.parse_args()
    if given.rounds < 1:
        parser.error("--rounds must be at least 1")
    print(f"{given.creature.name} on {describe_machine()}", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        cases = sinew_cases(given.program, given.creature, scratch)
        blender = None if given.no_blender else blender_case(scratch)
        baseline = [blender] if blender else []
        for case in [*cases.values(), *baseline]:
            warm_up(case, scratch)
        # Taking turns spreads any drift in the machine's speed over all of the cases.
        for case in given.rounds * (5 * list(cases.values()) + baseline):
            measure(case)
    print_cases([*cases.values(), *baseline])
    print_stages([cases["full"], cases["one thread"], cases["draft"]])
    if baseline:
        print_stages(baseline)
    print_comparisons(cases, blender)


if __name__ == "__main__":
    main()
