"""What no protocol tells: how a library makes an array, and which CUDA stream it is working on."""

import sys
from typing import Any

from lamina._arrays.source import Array, Shape


def derives(kind: type, module: str, name: str) -> bool:
    """Return whether a class derives from ``module.name``, without importing that module."""
    base = getattr(sys.modules.get(module), name, None)
    return base is not None and issubclass(kind, base)


def _is_torch(x: Array) -> bool:
    return derives(type(x), "torch", "Tensor")


def _is_cupy(x: Array) -> bool:
    return derives(type(x), "cupy", "ndarray")


def is_known(x: Array) -> bool:
    return _is_torch(x) or _is_cupy(x)


def resolved(x: Array) -> Array:
    """Return the array with its values in memory: PyTorch notes a conjugate or a negation without doing it."""
    return x.resolve_conj().resolve_neg() if _is_torch(x) else x


def is_unresolved(x: Array) -> bool:
    return _is_torch(x) and bool(x.is_conj() or x.is_neg())


def empty_beside(x: Array, shape: Shape, type: str) -> Array | None:
    """Return a new array from the allocator of ``x``, if its library is one that lamina knows."""
    if _is_torch(x):
        return x.new_empty(shape, dtype=getattr(sys.modules["torch"], type))
    if _is_cupy(x):
        with x.device:
            return sys.modules["cupy"].empty(shape, type)
    return None


def in_namespace_of(x: Array, result: Array) -> Array:
    """Return ``result`` as an array of the library of ``x``, with no copy, if that follows the array API standard."""
    if not hasattr(x, "__array_namespace__"):
        return result
    namespace: Any = x.__array_namespace__()
    return namespace.from_dlpack(result)


def current_stream(x: Array) -> int | None:
    """Return the stream that PyTorch or CuPy would use for a CUDA array, and None for another library."""
    if _is_torch(x):
        return int(sys.modules["torch"].cuda.current_stream(x.device).cuda_stream)
    if _is_cupy(x):
        with x.device:
            return int(sys.modules["cupy"].cuda.get_current_stream().ptr)
    return None
