"""The shared library exports what the public headers declare, and nothing else."""

import os
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
LIBRARY = os.environ.get("CLPRIM_LIBRARY", ROOT / "build/src/libclprim.so")


def output_of(*command):
    return subprocess.run([*command, LIBRARY], capture_output=True, text=True, check=True).stdout


def declared():
    text = "".join(path.read_text() for path in ROOT.glob("include/clprim/*") if path.is_file())
    classes = re.findall(r"^class CLPRIM_API (\w+)", text, re.M)
    functions = re.findall(r"^CLPRIM_API [^(;]*?(\w+)\(", text, re.M)
    return {*classes, *functions}


def test_exports_are_the_public_names():
    exported = set()
    for line in output_of("nm", "--dynamic", "--defined-only", "--demangle").splitlines():
        _, kind, symbol = line.split(" ", 2)
        if kind == "A":  # The name of a symbol version.
            continue
        name = re.match(r"(?:[a-z ]+ for )?clprim::(\w+).*@@CLPRIM_CXX_|(\w+)@@CLPRIM_C$", symbol)
        assert name, symbol
        exported.add(name[1] or name[2])
    assert {"scan", "Context", "Error", "clprim_scan"} <= exported
    assert exported == declared()


def test_it_is_versioned_and_needs_only_the_loader():
    headers = output_of("objdump", "--private-headers")
    assert re.search(r"SONAME +libclprim\.so\.\d+\n", headers)
    needed = set(re.findall(r"NEEDED +(\S+?)\.so", headers))
    runtime = {"libstdc++", "libc++", "libgcc_s", "libc", "libm", "libpthread", "libdl"}
    assert {name for name in needed - runtime if not name.startswith("ld-")} == {"libOpenCL"}
