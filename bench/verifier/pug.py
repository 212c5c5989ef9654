"""Times the verifier on the kernels of PUG's tables (Li, Gopalakrishnan, Kirby and Quinlan, 2010).

Usage: python3 bench/verifier/pug.py [CLPRIM]

Each time is the median of three whole commands, Clang included. The exit status is 1 if a verdict
is wrong or a time misses its target.
"""

import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# The check, its kernels, and the seconds that PUG took.
TABLE = [
    ("races: transpose", "transpose_tiled", "1.1"),
    ("races: matrix multiply", "matmul_tiled", "< 0.5"),
    ("races: large scan", "scan_large", "2.7"),
    ("races: n-body", "nbody", "5.7"),
    ("assertion: reduction", "reduction_n4", "2.84"),
    ("assertion: bitonic sort", "bitonic_n4", "3.7"),
    ("assertion: scalar product", "scalar_product_n4", "6.9"),
    ("assertion: transpose", "transpose_n4", "3.85"),
]


def measure(command: str, kernel: str, target: float) -> tuple[str, bool]:
    """A cell of the table, and whether it meets the target."""
    path = ROOT / "tests" / "data" / "verify" / f"{kernel}.cl"
    expected, flags = (line.split(": ")[1] for line in path.read_text().splitlines()[:2])
    line = [command, "verify", os.fspath(path), *flags.split(), "--json"]
    times = []
    for _ in range(3):
        start = time.perf_counter()
        done = subprocess.run(line, stdout=subprocess.PIPE, check=False)
        times.append(time.perf_counter() - start)
        if not done.stdout or json.loads(done.stdout)["verdict"] != expected:
            return "wrong", False
    seconds = statistics.median(times)
    return f"{seconds:.2f}", seconds < target


def main() -> int:
    command = sys.argv[1] if len(sys.argv) > 1 else os.fspath(ROOT / "build" / "clprim")
    print("| Seconds | PUG | Proof | Planted bug | Proof at 16 work-items |\n|---|---|---|---|---|")
    is_met = True
    for check, kernel, published in TABLE:
        cells = [measure(command, f"{kernel}_{ending}", 1) for ending in ("ok", "bug")]
        has_larger = kernel.endswith("_n4")
        larger = f"{kernel.removesuffix('_n4')}_n16_ok"
        cells.append(measure(command, larger, 10) if has_larger else ("", True))
        print(f"| {check} | {published} | {' | '.join(text for text, _ in cells)} |", flush=True)
        is_met = is_met and all(met for _, met in cells)
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
