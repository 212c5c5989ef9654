"""NumPy and PyOpenCL arrays as the library sees them."""

import sys
from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec, Protocol, TypeAlias, TypeVar, cast, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from clprim import _native
from clprim._errors import ArgumentError


class DeviceArray(Protocol):
    """A `pyopencl.array.Array`, described so that type checkers need no PyOpenCL."""

    base_data: Any
    events: Any


Input: TypeAlias = ArrayLike | DeviceArray
Output: TypeAlias = NDArray[Any] | DeviceArray
# An array of either kind, inside the package.
Array: TypeAlias = Any

OnDevice = TypeVar("OnDevice", bound=DeviceArray)
Options = ParamSpec("Options")


class Primitive(Protocol[Options]):
    """A function whose result is of the same kind as its first argument."""

    @overload
    def __call__(
        self, array: OnDevice, /, *args: Options.args, **kwargs: Options.kwargs
    ) -> OnDevice: ...
    @overload
    def __call__(
        self, array: ArrayLike, /, *args: Options.args, **kwargs: Options.kwargs
    ) -> NDArray[Any]: ...


def primitive(function: Callable[Concatenate[Input, Options], Output]) -> Primitive[Options]:
    """Gives `function` the types of a `Primitive`, and changes nothing else."""
    return cast(Primitive[Options], function)


def on_device(array: object) -> bool:
    # Whoever holds a PyOpenCL array has imported its module.
    module = sys.modules.get("pyopencl.array")
    return module is not None and isinstance(array, module.Array)


def as_array(value: Input, dtype: DTypeLike | None = None) -> Array:
    """A PyOpenCL array as it is; anything else as a NumPy array in the machine's byte order.

    Only the latter is converted to `dtype`: on the device, the library names a wrong type.
    """
    if on_device(value):
        return value
    if isinstance(value, np.ma.MaskedArray) and np.any(np.ma.getmask(value)):
        raise TypeError("a masked array would lose its mask; pass array.filled(value)")
    array = np.asarray(value)
    if dtype is None:
        dtype = array.dtype.newbyteorder("=")
    elif array.dtype.kind in "cSU":
        raise TypeError(f"cannot convert {array.dtype} to {np.dtype(dtype)}")
    return array.astype(dtype, copy=False)


def optional_array(value: Input | None, dtype: DTypeLike | None = None) -> Array | None:
    return None if value is None else as_array(value, dtype)


def narrowed(name: str, array: Array, *dtypes: type[np.integer[Any]]) -> Array:
    """Host integers, which NumPy makes 64 bits wide, in the first of `dtypes` that holds them."""
    if on_device(array) or array.dtype.kind not in "iu" or array.dtype in dtypes:
        return array
    low, high = (int(array.min()), int(array.max())) if array.size else (0, 0)
    for dtype in dtypes:
        if np.iinfo(dtype).min <= low and high <= np.iinfo(dtype).max:
            return array.astype(dtype)
    raise ArgumentError(f"{name} has values from {low} to {high}, which 32 bits cannot hold")


def is_float(dtype: np.dtype[Any]) -> bool:
    # bfloat16 is that of the ml_dtypes package.
    return dtype.kind == "f" or dtype.type.__name__ == "bfloat16"


def is_number(dtype: np.dtype[Any]) -> bool:
    return dtype.kind in "biu" or is_float(dtype)


def type_name(dtype: np.dtype[Any]) -> str:
    if dtype.kind in "biuf" and dtype.itemsize <= 8:
        return "u8" if dtype.kind == "b" else f"{dtype.kind}{8 * dtype.itemsize}"
    if dtype.type.__name__ == "bfloat16":
        return "bf16"
    if dtype.kind == "c" or (dtype.names and not dtype.hasobject):
        return "record"
    raise TypeError(f"clprim has no element type for {dtype}")


def dtype_named(name: str) -> np.dtype[Any]:
    return np.dtype(f"{name[0]}{int(name[1:]) // 8}")


def strides_of(array: Array) -> list[int]:
    """Dense along any axis that is never stepped along, where NumPy's stride may be anything."""
    strides = list(array.strides)
    dense = array.dtype.itemsize
    for axis, extent in reversed(list(enumerate(array.shape))):
        if extent == 1 or array.size == 0:
            strides[axis] = dense
        dense *= extent
    return strides


def can_be_viewed(array: Array) -> bool:
    return bool(array.dtype.isnative) and min(strides_of(array), default=0) >= 0


def view_of(array: Array, writable: bool) -> _native.View:
    element = (type_name(array.dtype), array.dtype.itemsize)
    strides = strides_of(array)
    if not on_device(array):
        return _native.host_view(array.ctypes.data, writable, *element, array.shape, strides)
    if not can_be_viewed(array):
        raise ArgumentError("a PyOpenCL array needs native byte order and no negative stride")
    buffer = 0
    if array.base_data is not None:
        if not isinstance(array.base_data, sys.modules["pyopencl"].MemoryObjectHolder):
            raise ArgumentError("a PyOpenCL array must be in a buffer, not in shared memory")
        buffer = array.base_data.int_ptr
    return _native.device_view(buffer, array.offset, *element, array.shape, strides)
