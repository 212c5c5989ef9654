"""Softmax and its gradient."""

import operator

import numpy as np

from clprim import _native
from clprim._arrays import Array, Input, Output, as_array, is_float, optional_array, primitive
from clprim._call import Call
from clprim._context import Context


@primitive
def softmax(
    logits: Input,
    /,
    axis: int = -1,
    out: Output | None = None,
    *,
    log: bool = False,
    scale: float = 1.0,
    mask: Input | None = None,
    causal: bool = False,
    context: Context | None = None,
) -> Output:
    """`exp(x) / sum(exp(x))` along an axis, where `x = scale * logits + mask`.

    Args:
        logits: Floats, whose type the result keeps. Integers become float64.
        axis: The axis that a row runs along.
        out: Receives the result. It may be `logits`.
        log: Give the logarithms of the probabilities.
        scale: Multiplies the logits, before a mask is added.
        mask: Broadcast to the logits. Floats are added. Booleans and integers hide the elements
            where they are zero, and a row that is all hidden gives zeros.
        causal: The last two axes are Q queries by K keys; query i sees keys up to i + K - Q.
        context: The device to run on.
    """
    values = _floats(logits)
    hiding = optional_array(mask)
    if hiding is not None and hiding.dtype.kind in "iu":
        hiding = as_array(hiding, np.bool_)
    elif hiding is not None and is_float(hiding.dtype) and hiding.dtype != values.dtype:
        hiding = as_array(hiding, np.float64 if values.dtype == np.float64 else np.float32)
    call = Call(context, values, out, hiding)
    source, mask_view = call.input(values), call.optional_input(hiding)
    result: Output = call.result(out, values, values.shape, values.dtype)
    call.run(
        _native.softmax,
        source,
        call.output("out", result, values.dtype, in_place=values),
        operator.index(axis),
        bool(log),
        float(scale),
        mask_view,
        bool(causal),
    )
    return result


@primitive
def softmax_backward(
    result: Input,
    /,
    gradient: Input,
    axis: int = -1,
    out: Output | None = None,
    *,
    log: bool = False,
    scale: float = 1.0,
    context: Context | None = None,
) -> Output:
    """A loss's gradient with respect to the logits of `softmax`.

    Args:
        result: What `softmax` gave.
        gradient: The loss's gradient with respect to `result`.
        axis: As in the forward call, like `log` and `scale`.
        out: Receives the gradient. It may be either input.
        context: The device to run on.
    """
    forward = _floats(result)
    upstream = as_array(gradient, forward.dtype)
    call = Call(context, forward, upstream, out)
    views = call.input(forward), call.input(upstream)
    downstream: Output = call.result(out, forward, forward.shape, forward.dtype)
    call.run(
        _native.softmax_backward,
        *views,
        call.output("out", downstream, forward.dtype, in_place=upstream),
        operator.index(axis),
        bool(log),
        float(scale),
    )
    return downstream


def _floats(values: Input) -> Array:
    array = as_array(values)
    return as_array(array, np.float64) if array.dtype.kind in "biu" else array
