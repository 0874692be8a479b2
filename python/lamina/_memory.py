"""The memory that lamina keeps between calls."""

import os
import weakref

from lamina import _core

# Those of the devices that calls have run on, since asking any other would start its driver.
_scratch_pools: dict[str, _core.Pool] = {}
_result_pools: weakref.WeakSet[_core.Pool] = weakref.WeakSet()


def note_use_of(device: _core.Device) -> None:
    _scratch_pools[device.id] = device.pool()


def new_result_pool(device: _core.Device) -> _core.Pool:
    pool = _core.Pool(device)
    _result_pools.add(pool)
    return pool


def release_memory() -> None:
    """Give back the scratch and the plans that lamina keeps for later calls, on every device.

    It waits for the work that uses the scratch. Arrays and a `lamina.fft.Plan` stay as they are.
    """
    _core.clear_caches()
    for pool in [*_scratch_pools.values(), *_result_pools]:
        pool.trim()


def _keep_to_host() -> None:
    # The other devices are the parent's.
    for name in _scratch_pools.keys() - {"host"}:
        del _scratch_pools[name]
    _result_pools.clear()


os.register_at_fork(after_in_child=_keep_to_host)
