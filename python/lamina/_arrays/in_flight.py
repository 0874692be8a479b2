"""Keeps the memory of a call alive until a device has done its work, so that no pool hands it out too soon.

Finished calls are let go of at the next call, and at each garbage collection, which PyOpenCL's pools start when
memory runs out. Every step on the table is atomic under the GIL, so it needs no lock that a collection could meet.
"""

import atexit
import contextlib
import gc
import os

from lamina import _core
from lamina._errors import Error

# A program that runs further ahead of a queue than this waits, or it would pile up results without bound.
_MOST_CALLS = 32

# Oldest first.
_calls: dict[_core.Event, tuple[_core.Queue, object]] = {}
_inherited: list[object] = []


def keep(queue: _core.Queue, memory: object) -> None:
    """Hold on to ``memory`` until the work now on the queue has ended."""
    _calls[queue.record()] = (queue, memory)
    ahead = [event for event, (its_queue, _) in _calls.copy().items() if its_queue is queue]
    if len(ahead) > _MOST_CALLS:
        ahead[-_MOST_CALLS - 1].wait()


def release_finished(*_collection: object) -> None:
    busy = set()
    for event, (queue, _) in _calls.copy().items():
        # Failed work has ended too, and the queue reports its error to whoever waits for it.
        with contextlib.suppress(Error):
            if queue in busy or not event.done():
                busy.add(queue)
                continue
        _calls.pop(event, None)


def _wait_for_all() -> None:
    for event in _calls.copy():
        with contextlib.suppress(Error):
            event.wait()
    gc.callbacks.remove(release_finished)
    _calls.clear()


def _leave_to_parent() -> None:
    # A forked child has none of the driver's threads, so it neither asks about this work nor frees its memory.
    _inherited.append(_calls.copy())
    _calls.clear()


gc.callbacks.append(release_finished)
atexit.register(_wait_for_all)
os.register_at_fork(after_in_child=_leave_to_parent)
