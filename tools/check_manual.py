#!/usr/bin/env python3
"""Runs the manual's commands and builds its snippets. docs/development.md gives the words that a fence may carry.

Usage: check_manual.py [PAGE...]     by default README.md and docs/*.md; needs `make` and the static library
"""
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import textwrap
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PROGRAM = ROOT / "build" / "sinew"
FENCE = re.compile(r"^( *)```(\w*)([^\n]*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
WORDS = {"skip", "from", "file", "over", "at", "shots", "absent"}


class Fault(Exception):
    pass


@dataclass
class Block:
    line: int
    language: str
    words: dict[str, str]
    text: str


def blocks_of(page: Path) -> list[Block]:
    text = page.read_text()
    return [Block(text.count("\n", 0, found.start()) + 1, found[2],
                  {word.partition("=")[0]: word.partition("=")[2] for word in found[3].split()},
                  textwrap.dedent(found[4])) for found in FENCE.finditer(text)]


def lay_out(folder: Path) -> None:
    """Makes a folder look like a built checkout, which a page's commands are free to change."""
    for name in ("examples", "include", "library", "samples"):
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, folder / name)
    (folder / "build").mkdir()
    (folder / "build" / "sinew").symlink_to(ROOT / "tools" / "manual_sinew.sh")
    (folder / "build" / "libsinew.a").symlink_to(ROOT / "build" / "libsinew.a")


def run(folder: Path, *words: str | Path, check: bool = True) -> str:
    variables = {"PATH": f"{folder}/build:{os.environ['PATH']}", "SINEW_PROGRAM": str(PROGRAM)}
    done = subprocess.run(words, cwd=folder, env=os.environ | variables, stdin=subprocess.DEVNULL, timeout=300,
                          capture_output=True, text=True, errors="replace")
    if done.returncode and check:
        raise Fault(f"status {done.returncode}\n{done.stderr[-2000:]}")
    return done.stdout


def save(folder: Path, name: str, text: str) -> str:
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(text)
    return name


def creature_for(block: Block, folder: Path) -> str:
    """Saves the block, and gives the name of a creature file that puts it to use."""
    named = re.match(r"// (\S+\.jsonc)\n", block.text)
    name = block.words.get("file") or (named[1] if named else f"line_{block.line}.jsonc")
    bases = block.words.get("over", "humanoid").split(",")
    keys = block.words["at"].split(".") if "at" in block.words else []
    if re.match(r"(\s*//.*\n)*\s*\{", block.text):
        save(folder, name, block.text)
        if not keys and "over" not in block.words:
            return name
        bases += [] if keys else [name]
        members = f'"{keys.pop()}": {json.dumps(name)}' if keys else ""
    else:
        members = block.text
    for key in reversed(keys):
        members = f'"{key}": {{\n{members}\n}}'
    start = '"sinew": 1,' + ("" if members.startswith('"extends"') else f'"extends": {json.dumps(bases)},')
    return save(folder, f"around_{block.line}.jsonc", f"{{ {start}\n{members}\n}}")


def try_jsonc(block: Block, folder: Path) -> None:
    name = creature_for(block, folder)
    if "shots" in block.words:
        run(folder, PROGRAM, "film", save(folder, f"examples/{name}", block.text), "--list")
        return
    report = json.loads(run(folder, PROGRAM, "build", name, "--texture", "128", "--json", "-o", "built/", check=False))
    excused = {"file.unreadable"} if "absent" in block.words else set()
    faults = [one["message"] for one in report["findings"]
              if one["severity"] in ("error", "check") and one["code"] not in excused]
    if faults or (report["status"] and not excused):
        raise Fault("\n".join(faults))


def try_c(block: Block, folder: Path, earlier: list[str]) -> None:
    """A program is run. Anything else goes after the page's earlier pieces, and they are compiled together."""
    compiler = ["cc", "-std=c11", "-Wall", "-Wextra", "-Werror", "-Iinclude"]
    if re.search(r"^int main\(", block.text, re.MULTILINE):
        name = save(folder, block.words.get("file", f"line_{block.line}.c"), block.text)
        run(folder, *compiler, name, "build/libsinew.a", "-lm", "-pthread", "-o", "program")
        run(folder, "./program")
        return
    earlier.append(block.text)
    headers = "".join(f"#include <{name}.h>\n" for name in ("sinew", "stdio", "stdlib", "string"))
    name = save(folder, "pieces.c", f"{headers}int main(void) {{\n{''.join(earlier)}}}\n")
    run(folder, *compiler, "-Wno-unused", name, "build/libsinew.a", "-lm", "-pthread", "-o", "program")


def try_block(block: Block, folder: Path, earlier_c: list[str]) -> str:
    if block.words.keys() - WORDS:
        raise Fault(f"the fence has an unknown word; use these: {', '.join(sorted(WORDS))}")
    if "from" in block.words:
        quoted, source = (re.sub(r"(?m)^[ \t]+", "", text)
                          for text in (block.text, (ROOT / block.words["from"]).read_text()))
        if quoted not in source:
            raise Fault(f"these lines are not in {block.words['from']}")
    elif "skip" in block.words or block.language not in ("sh", "jsonc", "c"):
        return "skipped"
    elif block.language == "sh":
        run(folder, "bash", "-euo", "pipefail", "-c", block.text)
    elif block.language == "jsonc":
        try_jsonc(block, folder)
    else:
        try_c(block, folder, earlier_c)
    return "passed"


def try_page(page: Path) -> list[str]:
    verdicts = []
    earlier_c: list[str] = []
    with tempfile.TemporaryDirectory() as folder:
        lay_out(Path(folder))
        for block in blocks_of(page):
            try:
                verdicts.append(try_block(block, Path(folder), earlier_c))
            except (Fault, OSError, subprocess.TimeoutExpired) as fault:
                print(f"{os.path.relpath(page)}:{block.line}: error: {fault}", flush=True)
                verdicts.append("failed")
    return verdicts


def main() -> int:
    pages = [Path(name) for name in sys.argv[1:]] or [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        verdicts = [verdict for found in pool.map(try_page, pages) for verdict in found]
    print("manual: " + ", ".join(f"{verdicts.count(kind)} {kind}" for kind in ("passed", "failed", "skipped")))
    return int("failed" in verdicts)


if __name__ == "__main__":
    sys.exit(main())
