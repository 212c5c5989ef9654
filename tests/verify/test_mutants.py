"""No mutant of a proved kernel on which Oclgrind finds a fault may be proved."""

import math
import os
import random
import re
import shutil
import subprocess

import pytest
from verifier import EVERYTHING, HERE, fixtures, verify_text

EDITS = [
    (r"barrier\(\w+\);", ";"),
    (r"CLK_LOCAL_MEM_FENCE", "CLK_GLOBAL_MEM_FENCE"),
    (r"CLK_GLOBAL_MEM_FENCE", "CLK_LOCAL_MEM_FENCE"),
    (r"barrier\(", "if (get_local_id(0) > 0) barrier("),
    (r"(?<=[\w)])\](?= [-+/]?= )", " + 1]"),
    (r"(?<=[\w)])\](?= [-+/]?= )", " / 2]"),
    (r"(?<=[a-z])\](?=[;,)])", " ^ 1]"),
    (r" < ", " <= "),
    (r"get_global_id", "get_local_id"),
    (r"atomic_inc\(&(.*)\);", r"\1++;"),
]
# Oclgrind has no notion of a fence that orders, so it cannot judge publication.
PROVED = [
    each for each in fixtures() if each.verdict == "proved" and "flag_publish" not in each.name
]
SIZES = {"char": 1, "uchar": 1, "int": 4, "uint": 4, "float": 4, "float4": 16}


def mutants():
    for example in PROVED:
        for number, (pattern, replacement) in enumerate(EDITS):
            for match in re.finditer(pattern, example.source):
                text = example.source
                source = text[: match.start()] + match.expand(replacement) + text[match.end() :]
                yield pytest.param(example, source, id=f"{example.name}-{number}-{match.start()}")


def simulation(source, flags):
    """A launch for oclgrind-kernel, with every free size 128."""
    pairs = list(zip(flags[::2], flags[1::2], strict=True))
    given = dict(value.split("=") for _, value in pairs if "=" in value)
    local, groups = (
        [*map(int, dict(pairs)[flag].split(",")), 1, 1][:3] for flag in ("--local", "--groups")
    )
    name, parameters = re.search(r"__kernel void (\w+)\((.*?)\)", source, re.S).groups()
    lines = [
        "kernel.cl",
        name,
        " ".join(str(math.prod(x)) for x in zip(local, groups, strict=True)),
    ]
    lines.append(" ".join(map(str, local)))
    for parameter in parameters.split(","):
        *_, kind, name = parameter.replace("*", " ").split()
        if "*" in parameter:
            count = int(given.get(name, 32768)) * SIZES[kind]
            lines.append(f"<size={count} uchar fill=3>")
        else:
            lines.append(f"<size=4 {kind}> {given.get(name, 128)}")
    return "\n".join(lines) + "\n"


def oclgrind_finds_fault(folder, source, flags):
    annotations = (HERE.parents[1] / "include/clprim/verify_annotations.h").read_text()
    (folder / "kernel.cl").write_text(annotations + source)
    (folder / "launch.sim").write_text(simulation(source, flags))
    done = subprocess.run(
        ["oclgrind-kernel", "--data-races", "--uniform-writes", "--max-errors", "1", "launch.sim"],
        cwd=folder,
        env=os.environ | {"OCLGRIND_BUILD_OPTIONS": "-cl-opt-disable", "OCLGRIND_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
        check=True,
    )
    return bool(re.search("data race|divergence|Invalid (read|write)", done.stderr))


pytestmark = pytest.mark.skipif(not shutil.which("oclgrind-kernel"), reason="needs Oclgrind")
MUTANTS = list(mutants())


def test_oclgrind_tells_a_bug_from_its_fix(tmp_path):
    for example in fixtures():
        if example.name.startswith("naive_scan"):
            found = oclgrind_finds_fault(tmp_path, example.source, example.flags)
            assert found == (example.verdict == "race")


@pytest.mark.parametrize(
    ("example", "source"), MUTANTS if EVERYTHING else random.Random(1).sample(MUTANTS, 24)
)
def test_a_proved_mutant_has_no_fault(tmp_path, example, source):
    if verify_text(tmp_path, source, *example.flags, "--timeout", 20)["verdict"] == "proved":
        assert not oclgrind_finds_fault(tmp_path, source, example.flags)
