"""These tests run against the installed package: see scripts/check-packages.sh."""

import numpy as np
import pytest

import clprim


@pytest.fixture
def random():
    return np.random.default_rng(1)


@pytest.fixture(scope="session")
def queue():
    """In an OpenCL context of the caller's own, on the device that clprim would choose."""
    import pyopencl

    return pyopencl.CommandQueue(pyopencl.Context([clprim.default_context().queue.device]))
