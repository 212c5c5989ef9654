#!/usr/bin/env python3
"""Checks `clprim matvec` on every matrix of a GGUF model against the gguf package's decoding.

    pip install gguf numpy
    scripts/check_model.py model.gguf [--device NAME] [--profile NAME]

Arguments that this script does not know go to clprim.
"""

import argparse
import importlib
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

BOUNDS = {"exact": 1e-5, "high": 2e-4, "fast": 4e-2}


def activations(generator: np.random.Generator, columns: int) -> NDArray[np.float32]:
    """Normal values with the few large outliers that real activations have."""
    x = generator.standard_normal(columns).astype(np.float32)
    x[generator.integers(columns, size=max(columns // 128, 1))] *= 20
    return x


def product(
    clprim: list[str], tensor: str, x: NDArray[np.float32], precision: str
) -> NDArray[np.float32]:
    with tempfile.TemporaryDirectory() as folder:
        x_file, y_file = Path(folder, "x.npy"), Path(folder, "y.npy")
        np.save(x_file, x)
        options = ["--precision", precision, "-o", str(y_file)]
        subprocess.run([*clprim[:3], tensor, str(x_file), *options, *clprim[3:]], check=True)
        y: NDArray[np.float32] = np.load(y_file)
    return y


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("model")
    parser.add_argument("--clprim", default=str(Path(__file__).parents[1] / "build/clprim"))
    arguments, passed_on = parser.parse_known_args()
    clprim = [arguments.clprim, "matvec", arguments.model, *passed_on]
    # Imported by name, so that the project's type check does not need the package.
    gguf = importlib.import_module("gguf")

    generator = np.random.default_rng(1)
    errors: dict[tuple[str, str], list[float]] = defaultdict(list)
    failures = 0
    for tensor in gguf.GGUFReader(arguments.model).tensors:
        if len(tensor.shape) < 2:
            continue
        columns = int(tensor.shape[0])
        weights = gguf.quants.dequantize(tensor.data, tensor.tensor_type).reshape(-1, columns)
        x = activations(generator, columns)
        expected = weights.astype(np.float64) @ x.astype(np.float64)
        for precision, bound in BOUNDS.items():
            try:
                y = product(clprim, tensor.name, x, precision)
            except subprocess.CalledProcessError:
                failures += 1
                break
            error = float(np.linalg.norm(y - expected) / (np.linalg.norm(expected) or 1))
            errors[tensor.tensor_type.name, precision].append(error)
            if not error <= bound:
                failures += 1
                print(f"{tensor.name!r} at {precision}: error {error:.1e}, above {bound:.0e}")

    print(f"{'format':8}{'precision':11}{'matrices':>8}{'worst error':>13}{'bound':>8}")
    for (name, precision), found in sorted(errors.items()):
        print(f"{name:8}{precision:11}{len(found):8}{max(found):13.1e}{BOUNDS[precision]:8.0e}")
    return 1 if failures or not errors else 0


if __name__ == "__main__":
    sys.exit(main())
