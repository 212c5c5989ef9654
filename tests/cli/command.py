"""Runs the command. An array among its words is saved as .npy and replaced by the file's name."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

COMMAND = str(Path(os.environ["CLPRIM_COMMAND"]).resolve())
GGML = Path(__file__).resolve().parent.parent / "data" / "ggml"
MODEL = GGML / "weights.gguf"
CAYMAN = ("--profile", "cayman")


def command_line(*words):
    line = [COMMAND]
    for word in words:
        if isinstance(word, np.ndarray):
            line.append(f"argument{len(line)}.npy")
            np.save(line[-1], word)
        else:
            line.append(str(word))
    return line


def run(*words, text="", **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 300} | options
    data = text if isinstance(text, bytes) else text.encode()
    return subprocess.run(command_line(*words), input=data, check=False, **options)


def printed(*words, **options):
    done = run(*words, **options)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode()


def result(*words, **options):
    assert printed(*words, "-o", "result.npy", **options) == ""
    return np.load("result.npy")


def files():
    """What is in the folder, apart from the arrays that `command_line` saved."""
    return {
        path.name: path.read_bytes() if path.is_file() else None
        for path in Path().iterdir()
        if not path.name.startswith("argument")
    }


def check_refused(cause, *words, status=2, **options):
    """One line names the cause, and no file changes."""
    before = files()
    done = run(*words, **options)
    message = done.stderr.decode()
    assert done.returncode == status, message
    assert message.startswith("clprim: ") and message.count("\n") == 1, message
    assert cause in message
    assert files() == before


def check_same(actual, expected):
    np.testing.assert_array_equal(actual, expected, strict=True)


def slow(*values):
    """A case with kernels of its own to compile, which only the whole suite has time for."""
    return pytest.param(*values, marks=pytest.mark.slow)
