"""Reusable transforms of one shape."""

from dataclasses import dataclass, field
from typing import Any, Literal

from lamina import _core
from lamina._arrays import is_for_numpy, source_of
from lamina._arrays.source import Action, Array, Shape, Source, check_rank
from lamina._core import Direction
from lamina._errors import InvalidArgument
from lamina.fft import _arguments as arguments
from lamina.fft._arguments import Integers, Norm

_SIGNAL_TYPES = ("float32", "float64", "complex64", "complex128")


@dataclass(frozen=True)
class Explanation:
    """What a call of a `Plan` would do. ``str()`` gives it as one line."""

    engine: str
    """``"cpu"``, ``"vkfft"`` or ``"cufft"``."""
    input: str
    """How the engine reaches the input: ``"direct"``, by a ``"sub_buffer"``, or ``"staged"`` through a copy."""
    output: str
    """The same for the output."""
    scratch_bytes: int
    """The memory that is borrowed for the call."""
    launches: int
    """The kernels, copies and fills that go on the queue."""
    passes: int
    """The trips through the data."""
    reason: str
    """Why an array is staged, or an engine was passed over."""
    _line: str = field(repr=False)

    def __str__(self) -> str:
        return self._line


def _signal_type(dtype: Any) -> str:
    name = str(dtype).removeprefix("torch.")
    if name not in _SIGNAL_TYPES:
        import numpy as np

        name = np.dtype(dtype).name
    if name not in _SIGNAL_TYPES:
        raise TypeError(f"a plan's type is one of {', '.join(_SIGNAL_TYPES)}, not {name}")
    return name


class Plan:
    """A transform of one shape, which keeps what it builds. It serves every offset, stride, device and thread.

    Parameters
    ----------
    shape
        Of the whole signal, with the axes that are not transformed.
    dtype
        Of the signal: float32, float64, complex64 or complex128. A real signal has half a spectrum, as in `rfftn`.
        An input of another type is converted as it is read.
    axes, norm, workers
        As in `fftn`.
    engine
        What computes the transform. The default is the best one for the device and the layout.
    allow_staging
        If false, a call that would go through a packed copy raises `lamina.Unsupported`, with the reason.
    overwrite_x
        If true, a call may destroy its input, which can save time and scratch.
    measure
        If true, the first call on each layout times the candidate routes, and the plan keeps the fastest.
    """

    def __init__(
        self,
        shape: Integers,
        dtype: Any,
        *,
        axes: Integers = None,
        norm: Norm = None,
        workers: int | None = None,
        engine: Literal["automatic", "cpu", "vkfft", "cufft"] = "automatic",
        allow_staging: bool = True,
        overwrite_x: bool = False,
        measure: bool = False,
    ) -> None:
        self._shape = arguments.integers(shape, "shape") or ()
        check_rank(self._shape)
        if not all(0 <= extent < 2**63 for extent in self._shape):
            raise ValueError(f"{self._shape} is not a shape")
        lengths, self._axes = arguments.lengths_and_axes(self._shape, None, arguments.integers(axes, "axes"))
        if not self._axes:
            raise ValueError("at least 1 axis must be transformed")
        if engine not in _core.Engine.__members__:
            raise ValueError(f"the engine {engine!r} is none of {', '.join(_core.Engine.__members__)}")

        self._type = _signal_type(dtype)
        is_real = not arguments.is_complex(self._type)
        self._spectrum_shape = arguments.resized(
            self._shape, arguments.halved(lengths) if is_real else lengths, self._axes
        )
        self._norm, self._workers = arguments.checked_norm(norm), arguments.checked_workers(workers)
        self._engine, self._allow_staging = _core.Engine[engine], bool(allow_staging)
        self._overwrite_x, self._measure = bool(overwrite_x), bool(measure)
        self._built: dict[tuple[str, bool], _core.Plan] = {}

    @property
    def shape(self) -> Shape:
        """The shape of the signal."""
        return self._shape

    @property
    def spectrum_shape(self) -> Shape:
        """The shape of the spectrum. For a real signal, the last of the axes has ``n // 2 + 1`` bins."""
        return self._spectrum_shape

    def forward(self, x: Array, out: Array | None = None) -> Array:
        """Return the spectrum of the signal ``x``, in ``out`` or in a new array of the same kind."""
        return self._transform(Direction.forward, x, out)

    def inverse(self, x: Array, out: Array | None = None) -> Array:
        """Return the signal of the spectrum ``x``, in ``out`` or in a new array of the same kind."""
        return self._transform(Direction.inverse, x, out)

    def explain(
        self, x: Array, out: Array | None = None, *, direction: Literal["forward", "inverse"] = "forward"
    ) -> Explanation:
        """Return what `forward` or `inverse` would do with these arguments. It builds kernels, and writes nothing."""
        if direction not in Direction.__members__:
            raise ValueError(f"the direction {direction!r} is neither 'forward' nor 'inverse'")
        source = source_of(x)
        found: list[_core.Explanation] = []

        def ask(queue: _core.Queue, source_view: _core.View, target_view: _core.View) -> None:
            found.append(self._plan_for(queue, source).explain(Direction[direction], source_view, target_view))

        if out is not None and is_for_numpy(x):
            from lamina._arrays.numpy_arrays import stand_in

            out = stand_in(out)
        self._run(ask, Direction[direction], source, out)
        (how,) = found
        return Explanation(
            how.engine, how.input, how.output, how.scratch_bytes, how.launches, how.passes, how.reason, str(how)
        )

    def __repr__(self) -> str:
        return f"Plan({self._shape}, {self._type!r}, axes={self._axes}, norm={self._norm.name!r})"

    def __getstate__(self) -> dict[str, Any]:
        # A copy in another process builds its own.
        return {**self.__dict__, "_built": {}}

    def _transform(self, direction: Direction, x: Array, out: Array | None) -> Array:
        source = source_of(x)

        def run(queue: _core.Queue, source_view: _core.View, target_view: _core.View) -> None:
            self._plan_for(queue, source).work(direction, self._workers).run(queue, source_view, target_view)

        return self._run(run, direction, source, out)

    def _run(self, action: Action, direction: Direction, source: Source, out: Array | None) -> Array:
        signal, spectrum = (self._shape, self._type), (self._spectrum_shape, arguments.complex_type(self._type))
        (shape, type), result = (signal, spectrum) if direction is Direction.forward else (spectrum, signal)
        if source.shape != shape:
            raise InvalidArgument(f"x has shape {source.shape}, expected {shape}")
        if arguments.is_complex(source.type) and not arguments.is_complex(type):
            raise TypeError("x must be a real sequence")
        return source.run(action, *result, out)

    def _plan_for(self, queue: _core.Queue, source: Source) -> _core.Plan:
        device, overwrite = queue.device, self._overwrite_x and source.is_expendable()
        if (plan := self._built.get((device.id, overwrite))) is None:
            options = self._axes, self._norm, self._engine, self._allow_staging, overwrite, self._measure
            plan = self._built[device.id, overwrite] = _core.Plan(device, self._shape, self._type, *options)
        return plan
