"""PyOpenCL arrays stay on their device, their queue and in the order of their events."""

import faulthandler
import sys
import threading

import numpy as np
import pyopencl as cl
import pyopencl.array as cl_array
import pyopencl.tools
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import clprim

COMPLETE = cl.command_execution_status.COMPLETE


def test_results_stay_on_the_arrays_queue(queue, random):
    host = random.integers(0, 99, (7, 33), np.int32)
    pool = cl.tools.MemoryPool(cl.tools.ImmediateAllocator(queue))
    a = cl_array.to_device(queue, host, allocator=pool)
    for function in (clprim.scan, clprim.summed_area_table, clprim.box, clprim.transpose):
        result = function(a)
        assert (result.queue, result.allocator) == (queue, pool)
        assert_array_equal(result.get(), function(host), strict=True)
    assert clprim.scan(a[:0]).shape == (0, 33)


def test_a_region_is_used_where_it_lies(queue, random):
    host = random.integers(0, 99, (9, 40), np.int32)
    a = cl_array.to_device(queue, host)
    region = a[2:7, 3:36]
    assert clprim.summed_area_table(region, out=region) is region
    host[2:7, 3:36] = host[2:7, 3:36].cumsum(0).cumsum(1)
    assert_array_equal(a.get(), host)


def test_host_and_device_arrays_mix(queue, random):
    matrix, x = random.normal(size=(5, 11)), random.normal(size=11).astype(np.float32)
    weights = clprim.Weights(matrix, context=clprim.Context(queue))
    on_device = cl_array.to_device(queue, x)
    expected = np.exp(matrix @ x + 1) / np.exp(matrix @ x + 1).sum()
    for given in (weights, matrix):
        y = clprim.matvec(given, on_device, bias=np.ones(5), precision="exact")
        assert_allclose(clprim.softmax(y).get(), expected, rtol=1e-4)
        assert_allclose(clprim.softmax(y, out=np.empty(5)), expected, rtol=1e-4)
    with pytest.raises(ValueError, match="context"):
        clprim.matvec(clprim.Weights(matrix), on_device)


def test_a_call_waits_for_the_arrays_events_and_adds_its_own(queue):
    other = cl.CommandQueue(queue.context)
    a, source = cl_array.zeros(queue, 100, np.int64), cl_array.to_device(queue, np.full(100, 2))
    queue.finish()
    gate = cl.UserEvent(queue.context)
    a.add_event(cl.enqueue_copy(other, a.data, source.data, wait_for=[gate]))
    other.flush()
    try:
        result = clprim.scan(a)
        assert result.events[-1].command_execution_status > cl.command_execution_status.RUNNING
    finally:
        gate.set_status(COMPLETE)
    assert_array_equal(result.get(other), np.arange(2, 201, 2))


def test_other_threads_run_while_the_device_works(queue):
    """The call can only return once this thread has opened the gate."""
    a, out = cl_array.to_device(queue, np.ones(10, np.int64)), np.zeros(10, np.int64)
    clprim.scan(a, out=np.empty_like(out))
    gate, entered = cl.UserEvent(queue.context), threading.Event()
    a.add_event(gate)

    def work():
        sys.setprofile(lambda frame, *_: frame.f_code.co_name == "run" and entered.set())
        clprim.scan(a, out=out)

    worker = threading.Thread(target=work)
    # A call that kept the GIL would hang every Python thread, and this watchdog is none.
    faulthandler.dump_traceback_later(300, exit=True, file=sys.__stderr__)
    worker.start()
    entered.wait()
    worker.join(0.3)
    assert worker.is_alive()
    gate.set_status(COMPLETE)
    worker.join()
    faulthandler.cancel_dump_traceback_later()
    assert_array_equal(out, np.arange(1, 11))


def test_mistakes_are_named(queue):
    a = cl_array.to_device(queue, np.ones(8, np.int64))
    for cause, action in {
        "negative stride": lambda: clprim.scan(a[::-1]),
        "with_queue": lambda: clprim.scan(a.with_queue(None)),
        "out is int64": lambda: clprim.scan(a, dtype=np.float64, out=a),
        "overlap": lambda: clprim.scan(a[1:], out=a[:-1]),
    }.items():
        with pytest.raises(clprim.ArgumentError, match=cause):
            action()
