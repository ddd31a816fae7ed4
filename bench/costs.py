"""Holds the estimate of a build's work against the clock, on files that each push one size.

Run `make` first. The prices in src/compile/plan/cost.c are fitted to this table.
"""
import json
import subprocess
import tempfile
from pathlib import Path

from timing import ROOT, print_table

Keys = dict[str, object]


def repeated(count: int, value: object) -> Keys:
    return {f'a{i}': value for i in range(count)}


def clips(**chosen: object) -> Keys:
    return {'motion': {'clips': chosen}}


LUMPS = {'on': 'Hips', 'count': 64, 'along': [0, 1], 'offset': [0.3, 0, 0], 'size': 0.9, 'blend': 0.6}
SPIKES = {'on': ['Spine', 'Chest', 'UpperChest'], 'along': [0, 1], 'count': 100, 'length': 0.02}
CASES: dict[str, Keys] = {
    'a plain humanoid': {},
    '500,000 triangles': {'budget': {'triangles': 500000}},
    '4,096 texels a side': {'budget': {'texture': 4096}},
    '3,700 shapes that overlap': {'flesh': repeated(29, LUMPS)},
    '2,000 pieces': {'budget': {'triangles': 60000}, 'pieces': repeated(10, SPIKES)},
    '120 clips': clips(**repeated(120, 'slam')),
    'a death of 10 minutes': clips(death={'seconds': 600}),
    'the same on eight legs': {'extends': 'arachnid', **clips(death={'seconds': 600})},
    '16 layers on 100 s': clips(idle={'seconds': 100, 'layers': repeated(16, {'use': 'hit', 'bones': 'Hand'})}),
}


def measure(name: str, folder: Path) -> list[str]:
    creature, peak = folder / 'creature.jsonc', folder / 'peak.txt'
    creature.write_text(json.dumps({'sinew': 1, 'extends': 'humanoid', **CASES[name]}))
    command = ['/usr/bin/time', '--format=%M', f'--output={peak}', str(ROOT / 'build' / 'bench_cost'), str(creature)]
    found = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return [name, f"{found['report']['estimated_milliseconds'] / 1000:.2f}", f"{found['seconds']:.2f}",
            f'{int(peak.read_text()) / 1024:.0f}', f"{1000 * found['longest']:.0f}"]


def main() -> None:
    subprocess.run(['cmake', '--build', ROOT / 'build', '--target', 'bench_cost'], check=True, stdout=subprocess.PIPE)
    with tempfile.TemporaryDirectory() as folder:
        print_table(['On one thread', 'Estimate, s', 'CPU, s', 'Peak MiB', 'Longest ms with no cancel asked'],
                    (measure(name, Path(folder)) for name in CASES))


if __name__ == '__main__':
    main()
