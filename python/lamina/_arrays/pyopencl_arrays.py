"""PyOpenCL's arrays, on their own context and queue."""

import functools
import operator
from typing import Any

import pyopencl as cl
import pyopencl.array as cl_array

from lamina import _core, _memory
from lamina._arrays import in_flight
from lamina._arrays.numpy_arrays import DTYPES, NAMES
from lamina._arrays.source import (
    Action,
    Array,
    Shape,
    Source,
    check_out,
    check_rank,
    has_distinct_elements,
    refuse_out,
)
from lamina._errors import InvalidArgument, Unsupported


@functools.lru_cache(maxsize=16)
def _adopted(queue: cl.CommandQueue) -> tuple[cl.CommandQueue, _core.Queue]:
    """Return the queue to work on, and lamina's handle to it."""
    if not hasattr(_core, "opencl"):
        raise Unsupported(
            "this lamina was built without OpenCL; install ocl-icd-opencl-dev, opencl-clhpp-headers and libvkfft-dev, "
            "and then lamina again"
        )
    # lamina's steps must run in order. On such a queue only events order anything, and those are still honoured.
    if queue.properties & cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE:
        queue = cl.CommandQueue(queue.context, queue.device)
    adopted = _core.opencl.adopt(queue.int_ptr)
    _memory.note_use_of(adopted.device)
    return queue, adopted


def _buffer_of(array: Array) -> Any:
    data = array.base_data
    return data.as_buffer(array.context) if hasattr(data, "svm_ptr") else data


def _is_writable(array: Array) -> bool:
    data = array.base_data
    return not (isinstance(data, cl.Buffer) and data.flags & cl.mem_flags.READ_ONLY)


def _view_of(array: Array, buffer: Any, type: str, device: _core.Device) -> _core.View:
    if array.offset < 0:
        raise InvalidArgument(f"the array has the offset {array.offset}, which is before its buffer")
    handle = 0 if buffer is None else buffer.int_ptr
    shape, strides = tuple(map(operator.index, array.shape)), tuple(map(operator.index, array.strides))
    return _core.opencl.view(device, handle, operator.index(array.offset), shape, strides, type)


class PyOpenclSource(Source):
    __slots__ = ()

    def __init__(self, x: Array) -> None:
        if x.dtype not in NAMES:
            raise Unsupported(f"lamina cannot read a PyOpenCL array of type {x.dtype}")
        self.array, self.shape, self.type = x, tuple(map(operator.index, x.shape)), NAMES[x.dtype]
        check_rank(self.shape)

    def is_expendable(self) -> bool:
        return _is_writable(self.array) and has_distinct_elements(self.shape, self.array.strides, self.type)

    def run(self, action: Action, shape: Shape, type: str, out: Array | None) -> Array:
        x = self.array
        if out is not None:
            self._check(out, shape, type)
        given_queue = x.queue if x.queue is not None or out is None else out.queue
        if given_queue is None:
            raise InvalidArgument("the array has no queue; pass array.with_queue(queue)")
        commands, queue = _adopted(given_queue)

        in_flight.release_finished()
        source = _buffer_of(x)
        source_view = _view_of(x, source, self.type, queue.device)
        if out is None:
            out = cl_array.Array(given_queue, shape, DTYPES[type], allocator=x.allocator)
        # One handle for one allocation, so that lamina sees an overlap.
        target = source if out.base_data is x.base_data else _buffer_of(out)
        target_view = _view_of(out, target, type, queue.device)

        if earlier := [*x.events, *out.events]:
            cl.enqueue_barrier(commands, wait_for=earlier)
        try:
            action(queue, source_view, target_view)
        finally:  # Also after a failure, since a part of the work may be on the queue.
            done = cl.enqueue_marker(commands)
            in_flight.keep(queue, (x.base_data, out.base_data, source, target))
            out.add_event(done)
            if x.events is not out.events:
                x.add_event(done)
        return out

    def _check(self, out: Array, shape: Shape, type: str) -> None:
        if not isinstance(out, cl_array.Array):
            raise refuse_out(out, "a PyOpenCL array")
        if out.context != self.array.context:
            raise InvalidArgument("out belongs to another OpenCL context than the input")
        check_out(out.shape, NAMES.get(out.dtype) or str(out.dtype), _is_writable(out), shape, type)
