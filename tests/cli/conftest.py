"""End-to-end tests of the command in CLPRIM_COMMAND, against NumPy and OpenCV."""

import os

import numpy as np
import pytest

pytest.register_assert_rewrite("command")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: runs only with CLPRIM_TEST_ALL=1")
    if os.environ.get("CLPRIM_TEST_ALL") != "1" and not config.option.markexpr:
        config.option.markexpr = "not slow"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def random():
    return np.random.default_rng(7)
