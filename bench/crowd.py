"""Times 1,000 Monsters sampling a clip and making skin matrices on one thread, in Sinew and in three.js.

Run `make` first. Exits with 1 if the two give different matrices, or Sinew is under 5 times as fast.
"""
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from timing import ROOT

BUILD = ROOT / 'build'
CREATURES, FRAMES, CLIP = 1000, 120, 'walk'
LEAST_RATIO, MOST_DIFFERENCE = 5, 1e-3


def run(*words: object) -> str:
    return subprocess.run([str(word) for word in words], check=True, stdout=subprocess.PIPE, text=True).stdout


def milliseconds(seconds: list[float]) -> float:
    """The processor time of the quickest frame: one that has been compiled, and has had the caches to itself."""
    return 1000 * min(seconds)


class Crowd(NamedTuple):
    """Times are milliseconds a frame."""
    own: float
    peer: float
    walking: float
    difference: float
    version: str
    bones: int

    @property
    def holds(self) -> bool:
        return self.peer >= LEAST_RATIO * self.own and self.difference <= MOST_DIFFERENCE


def measure() -> Crowd:
    run('cmake', '--build', BUILD, '--target', 'sinew', 'bench_crowd')
    with tempfile.TemporaryDirectory() as folder:
        glb = Path(folder) / 'monster.glb'
        run(BUILD / 'sinew', 'build', ROOT / 'examples' / 'monster.jsonc', '-o', glb)
        work = (glb, CLIP, CREATURES, FRAMES)
        ours = json.loads(run(BUILD / 'bench_crowd', *work))
        theirs = json.loads(run('node', ROOT / 'bench' / 'crowd.mjs', BUILD / 'npm' / 'node_modules' / 'three', *work))
    return Crowd(milliseconds(ours['seconds']), milliseconds(theirs['seconds']), milliseconds(ours['walking']),
                 max(abs(a - b) for a, b in zip(ours['matrices'], theirs['matrices'], strict=True)),
                 theirs['version'], len(theirs['bones']))


def main() -> int:
    found = measure()
    print(f'{CREATURES} Monsters of {found.bones} bones, one thread; the quickest of {FRAMES} frames')
    print(f"{'three.js r' + found.version + ', ' + CLIP:34}{found.peer:7.2f} ms")
    print(f"{'Sinew, ' + CLIP:34}{found.own:7.2f} ms, {found.peer / found.own:.1f} times as fast"
          f' (at least {LEAST_RATIO} wanted)')
    print(f"{'Sinew, walking over hills':34}{found.walking:7.2f} ms")
    print(f'their matrices differ by at most {found.difference:.1e} (at most {MOST_DIFFERENCE:.0e} allowed)')
    return int(not found.holds)


if __name__ == '__main__':
    sys.exit(main())
