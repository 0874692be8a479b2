"""Arrays on CUDA, by DLPack or ``__cuda_array_interface__``.

lamina works on a stream of its own for each stream of the caller's, and orders the two with events before and after.
It cannot work on the caller's, since its pools come back to a stream after the caller may have destroyed it.
"""

import functools
import itertools
import operator
from collections.abc import Iterator, Mapping
from typing import Any

from lamina import _core, _memory
from lamina._arrays import in_flight, libraries, tensors
from lamina._arrays.source import ITEM_BYTES, Action, Array, Shape, Source, check_rank, packed_strides, refuse_out
from lamina._arrays.tensors import Loan
from lamina._errors import InvalidArgument, Unsupported

_LEGACY_STREAM = 1

_TYPE_STRINGS = {
    name: f"{'|' if size == 1 else '<'}{name[0]}{size}"
    for name, size in ITEM_BYTES.items()
    if name not in ("bfloat16", "complex32")
}
_TYPE_NAMES = {text[1:]: name for name, text in _TYPE_STRINGS.items()}


@functools.lru_cache(maxsize=16)
def _beside(device_id: str, _stream: int | None) -> tuple[_core.Queue, _core.Pool]:
    """Return lamina's queue for a stream of the caller's, and a pool for results.

    A pool of its own means that a freed result is only ever reused after that stream's earlier work.
    """
    device = _core.Device.open(device_id)
    _memory.note_use_of(device)
    return _core.Queue(device), _memory.new_result_pool(device)


def _checked_stream(stream: Any) -> int:
    handle = operator.index(stream)
    if not 0 <= handle < 2**64:
        raise InvalidArgument(f"{stream} is not a CUDA stream")
    return handle or _LEGACY_STREAM


def _stream_of(x: Array) -> int | None:
    """Return the stream on which the producer goes on working with an array, if it tells."""
    stream = libraries.current_stream(x)
    if stream is None:
        stream = getattr(x, "__cuda_array_interface__", {}).get("stream")
    return None if stream is None else _checked_stream(stream)


def _view_of_interface(interface: Mapping[str, Any], device: _core.Device) -> _core.View:
    if missing := {"shape", "typestr", "data"} - interface.keys():
        raise InvalidArgument(f"__cuda_array_interface__ lacks {', '.join(sorted(missing))}")
    if interface.get("mask") is not None:
        raise Unsupported("lamina takes no masked array")
    text = interface["typestr"]
    if text[:1] == ">" or (type := _TYPE_NAMES.get(text[1:])) is None:
        raise Unsupported(f"lamina cannot read a CUDA array of type {text}")
    shape = tuple(map(operator.index, interface["shape"]))
    check_rank(shape)
    strides = interface.get("strides")
    strides = packed_strides(shape, type) if strides is None else tuple(map(operator.index, strides))
    address = operator.index(interface["data"][0] or 0)
    if not all(abs(number) < 2**63 for number in (*shape, *strides)) or not 0 <= address < 2**64:
        raise InvalidArgument(f"no memory has shape {shape} and strides {strides} at address {address}")
    return _core.cuda.view(device, address, shape, strides, type)


def _cuda_devices() -> Iterator[_core.Device]:
    yield _core.Device.open("cuda:0")  # whose error says why there is none
    for number in itertools.count(1):
        try:
            yield _core.Device.open(f"cuda:{number}")
        except InvalidArgument:
            return


def _device_id_of(x: Array) -> str:
    if (where := tensors.dlpack_device(x)) is not None:
        return f"cuda:{where[1]}"
    # The interface names no device, but only the right one takes the address.
    refusals = []
    for device in _cuda_devices():
        try:
            _view_of_interface(x.__cuda_array_interface__, device)
        except InvalidArgument as refusal:
            refusals.append(refusal)
        else:
            return device.id
    raise refusals[0]


def _borrow(x: Array, queue: _core.Queue) -> Loan:
    """Take an array in, and make the queue wait for the producer's work on it."""
    if tensors.dlpack_device(x) is not None:
        return tensors.borrow(x, queue.device, _core.cuda.stream(queue))
    interface = x.__cuda_array_interface__
    view = _view_of_interface(interface, queue.device)
    # Before version 3 there was no stream to name, and work went on the default one.
    stream = interface.get("stream") if interface.get("version", 0) >= 3 else _LEGACY_STREAM
    if stream is not None:
        _core.cuda.follow(queue, _checked_stream(stream))
    return Loan(view, not interface["data"][1], x)


class CudaArray:
    """A result on CUDA, for a library that lamina cannot ask for an array. Take it by either protocol."""

    def __init__(self, queue: _core.Queue, view: _core.View) -> None:
        self._queue, self._view = queue, view

    @property
    def shape(self) -> Shape:
        """The extents, in C order."""
        return self._view.shape

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        if self._view.type not in _TYPE_STRINGS:
            raise AttributeError(f"__cuda_array_interface__ has no type for {self._view.type}")
        return {
            "version": 3,
            "shape": self.shape,
            "strides": None,
            "typestr": _TYPE_STRINGS[self._view.type],
            "data": (_core.cuda.address(self._queue, self._view), False),
            "stream": _core.cuda.stream(self._queue),
        }

    def __dlpack_device__(self) -> tuple[int, int]:
        return tensors.CUDA, int(self._queue.device.id.removeprefix("cuda:"))

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        if copy or dl_device not in (None, self.__dlpack_device__()):
            raise BufferError("this array is only lent where it lies; copy it after taking it")
        if stream != -1:
            _core.cuda.precede(self._queue, _checked_stream(stream or 0))
        return _core.capsule_of_view(self._queue, self._view, max_version is not None and max_version[0] >= 1)


class CudaSource(Source):
    __slots__ = ("_loan", "_pool", "_queue", "_stream")

    def __init__(self, x: Array) -> None:
        self.array = x = libraries.resolved(x)
        self._stream = _stream_of(x)
        self._queue, self._pool = _beside(_device_id_of(x), self._stream)
        self._loan = _borrow(x, self._queue)
        self.shape, self.type = self._loan.view.shape, self._loan.view.type

    def is_expendable(self) -> bool:
        return self._loan.is_expendable()

    def run(self, action: Action, shape: Shape, type: str, out: Array | None) -> Array:
        in_flight.release_finished()
        if out is None:
            out = libraries.empty_beside(self.array, shape, type)
        if out is None:
            view = _core.allocate(self._pool, shape, type)
            self._run_into(action, Loan(view, True, None), None)
            return libraries.in_namespace_of(self.array, CudaArray(self._queue, view))
        if not tensors.is_cuda_array(out):
            raise refuse_out(out, "an array on CUDA")
        target = _borrow(out, self._queue)
        target.check_as_out(shape, type)
        self._run_into(action, target, out)
        return out

    def _run_into(self, action: Action, target: Loan, out: Array | None) -> None:
        streams = {self._stream} if out is None else {self._stream, _stream_of(out)}
        try:
            action(self._queue, self._loan.view, target.view)
        finally:  # Also after a failure, since a part of the work may be on the queue.
            # PyTorch and CuPy reuse memory in the order of their stream, so holding it would only make them take more.
            owners = [
                loan.owner for array, loan in ((self.array, self._loan), (out, target)) if not libraries.is_known(array)
            ]
            in_flight.keep(self._queue, owners)
            for stream in streams:
                if stream is None:  # Its next work could be anywhere.
                    self._queue.finish()
                else:
                    _core.cuda.precede(self._queue, stream)
