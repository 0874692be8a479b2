"""CuPy itself, where it is installed and has a GPU."""

import pytest
import scipy.fft

import lamina
from support import TRANSFORMS, assert_close, noise, require


@pytest.fixture
def cupy():
    module = require("cupy")
    if not module.cuda.is_available():
        pytest.skip("for lack of a GPU for CuPy")
    return module


def test_an_array_gives_an_array(cupy):
    values = noise((3, 8, 12), "f4")
    x = cupy.asarray(values)[1, ::-1, 1::2].T
    for name in [*TRANSFORMS, "fftshift"]:
        result = getattr(lamina.fft, name)(x)
        assert type(result) is cupy.ndarray
        assert_close(result.get(), getattr(scipy.fft, name)(values[1, ::-1, 1::2].T))


def test_work_is_in_the_order_of_the_current_stream(cupy):
    with cupy.cuda.Stream(non_blocking=True):
        x, out = cupy.zeros(1 << 24, "f4"), cupy.zeros((2, (1 << 23) + 1), "c8")
        for _ in range(64):
            x += 1
        lamina.fft.rfft(x, norm="forward", out=out[1])
        assert out[1, 0].item() == pytest.approx(64)
