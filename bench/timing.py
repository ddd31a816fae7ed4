"""Runs whole processes, keeps what they measured, and prints Markdown tables."""
import json
import os
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
PROGRAM = ROOT / "build" / "sinew"
# Debian's Blender takes its Python from the first python3 on the PATH, and needs the system's.
ENVIRONMENT = {**os.environ, "PATH": "/usr/bin" + os.pathsep + os.environ.get("PATH", "")}

Command = list[str | Path]


@dataclass
class Run:
    wall: float
    cpu: float
    done: subprocess.CompletedProcess[str]


def run_timed(command: Command) -> Run:
    """The CPU time is user plus system, of the process and its children."""
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, env=ENVIRONMENT, check=False)
    wall, after = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    return Run(wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, done)


@dataclass
class Case:
    """A command that prints lines of JSON with its seconds by stage, and what its runs measured."""
    name: str
    command: Command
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

    def seconds_by_stage(self, run: Run) -> dict[str, float]:
        """Stops the benchmark if the run failed. A build whose checks fail has still done all of its work."""
        reports = [json.loads(line) for line in run.done.stdout.splitlines() if line.startswith("{")]
        self.failed_checks = run.done.returncode == 1 and all(report.get("written") for report in reports)
        if not reports or (run.done.returncode and not self.failed_checks):
            sys.exit(f"error: {self.name} ended with status {run.done.returncode}:\n{run.done.stderr}")
        seconds: dict[str, float] = reports[-1].get("seconds", reports[-1])
        return seconds

    def warm_up(self, scratch: Path) -> None:
        """Fills the file cache and measures memory. A child of Python would start with Python's peak as its own."""
        log = scratch / "peak.txt"
        self.seconds_by_stage(run_timed(["/usr/bin/time", "--format=%M", f"--output={log}", *self.command]))
        self.mebibytes = int(log.read_text().split()[-1]) / 1024

    def measure(self) -> None:
        run = run_timed(self.command)
        self.walls.append(run.wall)
        self.cpus.append(run.cpu)
        for stage, seconds in self.seconds_by_stage(run).items():
            self.stages.setdefault(stage, []).append(seconds)


def build_command(program: Path, creatures: Sequence[Path], scratch: Path, *flags: str) -> Command:
    return [program, "build", *creatures, "-o", f"{scratch}/out/", "--json", "--force", *flags]


def print_table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n| {' | '.join(heads)} |\n{'|---' * len(heads)}|")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
