"""Takes in the arrays of other libraries. A library is imported only once one of its arrays has come."""

import functools
from collections.abc import Callable

from lamina._arrays import libraries, tensors
from lamina._arrays.source import Array, Source


@functools.lru_cache(maxsize=64)
def _source_for(kind: type) -> Callable[[Array], Source]:
    if libraries.derives(kind, "pyopencl.array", "Array"):
        from lamina._arrays.pyopencl_arrays import PyOpenclSource

        return PyOpenclSource
    if libraries.derives(kind, "numpy", "ndarray"):
        from lamina._arrays.numpy_arrays import NumpySource

        return NumpySource
    return _source_by_protocol


def _source_by_protocol(x: Array) -> Source:
    if tensors.is_cuda_array(x):
        from lamina._arrays.cuda import CudaSource

        return CudaSource(x)
    if hasattr(x, "__dlpack__"):
        return tensors.HostTensorSource(x)
    from lamina._arrays.numpy_arrays import NumpySource

    return NumpySource(x)


def source_of(x: Array) -> Source:
    return _source_for(x.__class__)(x)


def is_on_device(x: Array) -> bool:
    return libraries.derives(type(x), "pyopencl.array", "Array") or tensors.is_cuda_array(x)


def is_for_numpy(x: Array) -> bool:
    return libraries.derives(type(x), "numpy", "ndarray") or not (is_on_device(x) or hasattr(x, "__dlpack__"))
