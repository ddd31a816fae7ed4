"""Measures each target of docs/speed.md beside its peer, and prints that page's tables."""
import argparse
import json
import os
import platform
import re
import shutil
import statistics
import tempfile
from pathlib import Path

import crowd
from scaling import MODEL_TRIANGLES, MONSTER, Growth, measure_growths, print_growths, with_bare_model
from timing import PROGRAM, ROOT, SHARED, Case, build_command, print_table

CLIPS = (("kaykit.glb", "#Unarmed_Melee_Attack_Punch_A"), ("cmu_punch.bvh", ""))
FULL_RATIO, FULL_GOAL, DRAFT_RATIO, FRAME_SECONDS, DRAFT_TRIANGLES = 20, 50, 150, 1 / 60, 2500
SET_RATIO, MODEL_RATIO, MOST_MEBIBYTES, MOST_GROWTH = 15, 2, 100, 12
PARTS = ("builds", "crowd", "scaling")


def sinew_cases(program: Path, creature: Path, scratch: Path) -> dict[str, Case]:
    flags: dict[str, list[str]] = {"full": [], "one thread": ["--threads", "1"], "draft": ["--draft"],
                                   "draft, one thread": ["--draft", "--threads", "1"],
                                   "with the game set": ["--set", "motion.set=game"]}
    if (SHARED / "clips").is_dir():
        for name, clip in CLIPS:
            flags[f"with `{name}`"] = ["--clip", f"extra={SHARED / 'clips' / name}{clip}"]
    else:
        print("skipped the imported clips: ../shared/clips is absent")
    commands = {name: build_command(program, [creature], scratch / name, *more) for name, more in flags.items()}
    commands["a bare model"] = with_bare_model(program, scratch, MODEL_TRIANGLES)
    return {name: Case(name, command) for name, command in commands.items()}


def blender_cases(scratch: Path) -> dict[str, Case]:
    script = SHARED / "peer" / "blender_ogre.py"
    if not script.is_file() or not shutil.which("blender"):
        print("skipped the baseline: it needs blender and ../shared/peer/blender_ogre.py")
        return {}
    return {"Blender": Case("Blender", ["blender", "-b", "--factory-startup", "--python-exit-code", "1", "-P", script,
                                        "--", scratch / "blender.glb"])}


def triangles_in(glb: Path) -> int:
    content = glb.read_bytes()
    document = json.loads(content[20:20 + int.from_bytes(content[12:16], "little")])
    return sum(int(document["accessors"][primitive["indices"]]["count"]) // 3
               for mesh in document["meshes"] for primitive in mesh["primitives"])


def describe_machine() -> str:
    facts = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", facts.read_text() if facts.exists() else "")
    return f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}"


def print_cases(cases: dict[str, Case]) -> None:
    print_table(["Case", "Median ms", "Least", "Most", "CPU ms", "Peak MiB"],
                ([case.name + (" (a check failed)" if case.failed_checks else ""),
                  *(f"{1000 * seconds:,.{int(seconds < 0.1)}f}"
                    for seconds in (case.wall, min(case.walls), max(case.walls), case.cpu)), f"{case.mebibytes:.0f}"]
                 for case in cases.values()))


def print_stages(full: Case, draft: Case) -> None:
    def cells(case: Case, stage: str) -> list[str]:
        seconds = statistics.median(case.stages.get(stage, [0]))
        if stage == "outside the stages":
            seconds = case.wall - sum(statistics.median(each) for name, each in case.stages.items() if name != "total")
        return [f"{1000 * seconds:.1f}", f"{100 * seconds / case.wall:.0f} %"]

    stages = sorted(set(full.stages) - {"total"}, key=lambda stage: -statistics.median(full.stages[stage]))
    print_table(["Stage, on one thread", "Full, ms", "Share", "Draft, ms", "Share"],
                ([stage, *cells(full, stage), *cells(draft, stage)] for stage in [*stages, "outside the stages"]))


def judged(target: str, holds: bool | None) -> str:
    return f"{target}: {'not measured' if holds is None else 'met' if holds else 'MISSED'}"


def build_verdicts(cases: dict[str, Case], draft_triangles: int) -> list[list[str]]:
    full, draft, blender = cases["full"], cases["draft"], cases.get("Blender")

    def measured(case: Case) -> str:
        return f"{1000 * case.wall:.1f} ms" + (f", {blender.wall / case.wall:.0f} times Blender" if blender else "")

    def beats_blender(case: Case, ratio: int, counts: bool) -> str:
        return judged(f"{ratio} times", counts and blender.wall >= ratio * case.wall if blender else None)

    game, model = cases["with the game set"], cases["a bare model"]
    is_whole = draft_triangles >= DRAFT_TRIANGLES
    return [["Full build", measured(full), beats_blender(full, FULL_RATIO, not full.failed_checks),
             beats_blender(full, FULL_GOAL, not full.failed_checks)],
            ["Its peak memory", f"{full.mebibytes:.0f} MiB",
             judged(f"{MOST_MEBIBYTES} MiB", full.mebibytes <= MOST_MEBIBYTES), ""],
            ["With the game set", measured(game), beats_blender(game, SET_RATIO, not game.failed_checks), ""],
            ["Its peak memory", f"{game.mebibytes:.0f} MiB",
             judged(f"{MOST_MEBIBYTES} MiB", game.mebibytes <= MOST_MEBIBYTES), ""],
            [f"A bare model of {MODEL_TRIANGLES:,} triangles, rigged and given the set", measured(model),
             beats_blender(model, MODEL_RATIO, not model.failed_checks), ""],
            [f"Draft of {draft_triangles:,} triangles", measured(draft), beats_blender(draft, DRAFT_RATIO, is_whole),
             judged("one 60 Hz frame", is_whole and draft.wall <= FRAME_SECONDS)]]


def measure_builds(program: Path, creature: Path, scratch: Path, rounds: int) -> list[list[str]]:
    ours, theirs = sinew_cases(program, creature, scratch), blender_cases(scratch)
    cases = ours | theirs
    for case in cases.values():
        case.warm_up(scratch)
    # Taking turns spreads any drift in the machine's speed over all of the cases.
    for case in rounds * (5 * list(ours.values()) + list(theirs.values())):
        case.measure()
    print_cases(cases)
    print_stages(cases["one thread"], cases["draft, one thread"])
    return build_verdicts(cases, triangles_in(scratch / "draft" / "out" / f"{creature.stem}.glb"))


def measure_crowd() -> list[list[str]]:
    work = f"Posing {crowd.CREATURES:,} Monsters on one thread"
    if not (ROOT / "build" / "npm" / "node_modules" / "three").is_dir():
        return [[work, "needs three.js, which `make` installs", judged(f"{crowd.LEAST_RATIO} times", None), ""]]
    found = crowd.measure()
    print_table([work, "ms a frame"],
                [[f"three.js r{found.version}, sampling `{crowd.CLIP}`", f"{found.peer:.2f}"],
                 [f"Sinew, sampling it; the matrices agree to {found.difference:.0e}", f"{found.own:.2f}"],
                 ["Sinew, walking over hills", f"{found.walking:.2f}"]])
    return [[work, f"{found.own:.2f} ms, {found.peer / found.own:.1f} times three.js",
             judged(f"{crowd.LEAST_RATIO} times", found.holds), ""]]


def growth_verdicts(growths: list[Growth]) -> list[list[str]]:
    worst = {"time": max((each.time, each.name) for each in growths),
             "memory": max((each.memory, each.name) for each in growths)}
    return [[f"Ten times the input: {cost}", f"{factor:.1f} times at worst ({name})",
             judged(f"{MOST_GROWTH} times", factor <= MOST_GROWTH), ""] for cost, (factor, name) in worst.items()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS)
    parser.add_argument("--program", type=Path, default=PROGRAM)
    parser.add_argument("--creature", type=Path, default=MONSTER, help="for the builds")
    parser.add_argument("--rounds", type=int, default=3, help="each is one run of Blender and five of each build")
    given = parser.parse_args()
    if given.rounds < 1:
        parser.error("--rounds must be at least 1")
    print(f"{given.creature.name} on {describe_machine()}", flush=True)
    parts, verdicts = [given.only] if given.only else PARTS, []
    with tempfile.TemporaryDirectory() as folder:
        if "builds" in parts:
            verdicts += measure_builds(given.program, given.creature, Path(folder), given.rounds)
        if "crowd" in parts:
            verdicts += measure_crowd()
        if "scaling" in parts:
            growths = measure_growths(given.program, Path(folder), given.rounds)
            print_growths(growths)
            verdicts += growth_verdicts(growths)
    print_table(["Work", "Measured", "Must reach", "Goal"], verdicts)


if __name__ == "__main__":
    main()
