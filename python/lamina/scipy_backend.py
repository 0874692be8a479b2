"""A backend of ``scipy.fft``: ``with scipy.fft.set_backend(lamina.scipy_backend): ...``.

It passes on to SciPy what ``lamina.fft`` lacks, such as long double. As in SciPy, a call that names no ``workers``
takes those of ``scipy.fft.set_workers``.
"""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy.fft

from lamina import fft
from lamina._arrays import is_on_device
from lamina._errors import Unsupported

__ua_domain__ = "numpy.scipy.fft"

# Setting a global backend removes SciPy's own, and leaves nothing to pass a call on to.
scipy.fft.register_backend("scipy")

_WORKERS_POSITION = {
    name: list(parameters).index("workers")
    for name in fft.__all__
    if name in scipy.fft.__all__ and "workers" in (parameters := inspect.signature(getattr(fft, name)).parameters)
}

# SciPy rounds alike in every memory order, and its tests count on that, while lamina picks its passes by the layout.
# So an input is packed where that costs next to nothing.
_MOST_PACKED_ELEMENTS = 4096


def __ua_function__(method: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    position = _WORKERS_POSITION.get(method.__name__)
    if position is None:
        return NotImplemented
    if len(args) <= position:
        if kwargs.get("workers") is None:
            kwargs = {**kwargs, "workers": scipy.fft.get_workers()}
    elif args[position] is None:
        args = (*args[:position], scipy.fft.get_workers(), *args[position + 1 :])
    if args and type(x := args[0]) is np.ndarray and x.size <= _MOST_PACKED_ELEMENTS and not x.flags.c_contiguous:
        args = (x.copy(), *args[1:])
    try:
        return getattr(fft, method.__name__)(*args, **kwargs)
    except Unsupported:
        if is_on_device(args[0] if args else kwargs["x"]):
            raise
        return NotImplemented
