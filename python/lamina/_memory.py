"""The memory that lamina keeps between calls."""

import os
import weakref
from typing import Any

from lamina import _core

# Those of the devices that calls have run on, since asking any other would start its driver.
_scratch_pools: dict[str, _core.Pool] = {}
_result_pools: weakref.WeakSet[_core.Pool] = weakref.WeakSet()

# malloc reuses what is smaller than this range. In it, fresh pages would cost nearly as much as the transform.
_SPARE_BYTES = range(32 << 20, (128 << 20) + 4096)
_MOST_SPARES = 2
# The memory of NumPy results that have been dropped, by its size, and oldest first.
_spares: dict[int, Any] = {}


def take_spare(size: int) -> Any:
    return _spares.pop(size, None)


def spare_after(user: object, memory: Any, size: int) -> None:
    """Keep ``memory`` for a later result once ``user`` has gone, if that is worth while."""
    if size in _SPARE_BYTES:
        weakref.finalize(user, _keep_spare, memory, size).atexit = False


def _keep_spare(memory: Any, size: int) -> None:
    _spares[size] = memory
    for oldest in list(_spares)[:-_MOST_SPARES]:
        _spares.pop(oldest, None)


def note_use_of(device: _core.Device) -> None:
    _scratch_pools[device.id] = device.pool()


def new_result_pool(device: _core.Device) -> _core.Pool:
    pool = _core.Pool(device)
    _result_pools.add(pool)
    return pool


def release_memory() -> None:
    """Give back the scratch, the spare results and the plans that lamina keeps for later calls, on every device.

    It waits for the work that uses the scratch. Arrays and a `lamina.fft.Plan` stay as they are.
    """
    _spares.clear()
    _core.clear_caches()
    for pool in [*_scratch_pools.values(), *_result_pools]:
        pool.trim()


def _keep_to_host() -> None:
    # The other devices are the parent's.
    for name in _scratch_pools.keys() - {"host"}:
        del _scratch_pools[name]
    _result_pools.clear()


os.register_at_fork(after_in_child=_keep_to_host)
