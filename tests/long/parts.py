#!/usr/bin/env python3
"""Builds every built-in head, skin, manner, attack, death and limb on every plan.

Each is named as a user would name it, with nothing else. All must build, but for 5 % of the limbs.
"""
import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

LIBRARY = Path(__file__).resolve().parents[2] / "library"
LEAST_PERCENT = {"head": 100, "skin": 100, "manner": 100, "attack": 100, "death": 100, "limb": 95}
SECONDS = 300


class Case(NamedTuple):
    kind: str
    part: str
    plan: str


def shelf(folder: str) -> list[str]:
    return sorted(path.stem for path in (LIBRARY / folder).glob("*.jsonc"))


def family(name: str) -> list[str]:
    """The clips that do one job."""
    text = re.sub(r"//.*", "", (LIBRARY / "kin.jsonc").read_text())
    return sorted(json.loads(re.sub(r",(\s*[}\]])", r"\1", text))["families"][name]["suits"])


def all_cases() -> list[Case]:
    parts = {"head": shelf("heads"), "skin": shelf("skins"), "manner": shelf("manners"), "attack": family("attack"),
             "death": family("death"), "limb": shelf("limbs")}
    return [Case(kind, part, plan) for kind in parts for part in parts[kind] for plan in shelf("plans")]


def creature(case: Case, alone: bool) -> dict[str, Any]:
    made: dict[str, Any] = {"sinew": 1, "extends": case.plan}
    if case.kind in ("head", "skin"):
        made["extends"] = [case.plan, case.part]
    elif case.kind == "limb":
        made["limbs"] = {"added": {"extends": case.part}}
    elif case.kind == "manner":
        made["motion"] = {"manner": case.part}
    else:
        others = ("trot", "run", "attack", "hit", "death") if alone else ()
        made["motion"] = {"clips": {**dict.fromkeys(others), case.kind: case.part}}
    return made


def faults(options: argparse.Namespace, case: Case, folder: Path) -> list[str]:
    """Empty if the creature builds."""
    file = folder / f"{case.plan}_{case.kind}_{case.part}.jsonc"
    file.write_text(json.dumps(creature(case, options.alone)))
    command = [options.program, "build", str(file), "-o", f"{folder}/", "--threads", "1", "--texture", "64", "--json"]
    try:
        run = subprocess.run(command + ["--draft"] * options.draft, capture_output=True, text=True, timeout=SECONDS,
                             check=False)
    except subprocess.TimeoutExpired:
        return [f"still running after {SECONDS} s"]
    if run.returncode == 0:
        return []
    findings = json.loads(run.stdout)["findings"] if run.stdout else []
    found = [each["message"] if options.verbose else f"{each['code']} {each.get('clip') or ''}".strip()
             for each in findings if each["severity"] in ("error", "check")]
    return list(dict.fromkeys(found)) or [f"exit status {run.returncode}: {run.stderr[-300:]}"]


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("only", nargs="*", help="kinds, parts or plans to keep to, such as: limb bird fish")
    parser.add_argument("--sample", type=int, help="so many of each kind")
    parser.add_argument("--seed", type=int, default=1, help="of the sample")
    parser.add_argument("--draft", action="store_true", help="shapes only: no clips and no checks")
    parser.add_argument("--alone", action="store_true", help="leave out most clips beside an attack or a death")
    parser.add_argument("--program", default="build/sinew")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="builds at once")
    parser.add_argument("--keep", metavar="FOLDER", help="leave the files and their GLBs there")
    parser.add_argument("--verbose", action="store_true", help="print each fault's message")
    return parser.parse_args()


def chosen_cases(options: argparse.Namespace) -> list[Case]:
    cases = all_cases()
    columns = [{case[i] for case in cases} for i in range(len(Case._fields))]
    if unknown := set(options.only).difference(*columns):
        sys.exit(f"no kind, part or plan is named {', '.join(sorted(unknown))}")
    for i, column in enumerate(columns):
        if wanted := column.intersection(options.only):
            cases = [case for case in cases if case[i] in wanted]
    if not options.sample:
        return cases
    dice = random.Random(options.seed)
    cases.sort(key=lambda _: dice.random())
    return [case for kind in LEAST_PERCENT for case in [each for each in cases if each.kind == kind][:options.sample]]


def main() -> int:
    options = read_options()
    cases = chosen_cases(options)
    passed = dict.fromkeys(LEAST_PERCENT, 0)
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.jobs) as pool:
        folder = Path(options.keep or scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for case, found in zip(cases, pool.map(lambda case: faults(options, case, folder), cases)):
            passed[case.kind] += not found
            if found:
                print(f"{case.kind} {case.part} on {case.plan}: " + ("\n    " if options.verbose else ", ").join(found),
                      flush=True)
    short = not cases
    for kind, least in LEAST_PERCENT.items():
        if tried := sum(case.kind == kind for case in cases):
            print(f"{kind}s: {passed[kind]} of {tried} build (at least {least} % wanted)")
            short |= 100 * passed[kind] < least * tried
    return int(short)


if __name__ == "__main__":
    sys.exit(main())
