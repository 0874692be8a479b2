"""Every way in which NumPy can lay out an array."""

import array
import tracemalloc

import numpy as np
import pytest
import scipy.fft

import lamina
from support import TRANSFORMS, assert_close, noise, takes_complex


def unaligned(x):
    result = np.ndarray(x.shape, x.dtype, np.empty(x.nbytes + 1, np.uint8), 1)
    result[...] = x
    assert not result.flags.aligned
    return result


def field(x):
    records = np.zeros(x.shape, [("before", x.real.dtype), ("value", x.dtype)])
    records["value"] = x
    return records["value"]


def read_only(x):
    return np.frombuffer(x.tobytes(), x.dtype).reshape(x.shape)


LENT = {
    "transposed": lambda x: x.T,
    "reversed": lambda x: x[::-1, ::-1],
    "stepped": lambda x: x[1::2, ::3],
    "broadcast": lambda x: np.broadcast_to(x[0], x.shape),
    "windows": lambda x: np.lib.stride_tricks.sliding_window_view(x.ravel(), 8)[::3],
    "field": field,
    "read_only": read_only,
}
COPIED = {
    "unaligned": unaligned,
    "big_endian": lambda x: x.astype(x.dtype.newbyteorder(">")),
    "list": lambda x: x.tolist(),
    "masked": np.ma.array,
}


@pytest.mark.parametrize("layout", [*LENT, *COPIED])
def test_every_function_takes_every_layout(layout):
    for name in TRANSFORMS:
        for dtype in ("i2", "f4", "c16") if takes_complex(name) else ("i2", "f8"):
            x = (LENT | COPIED)[layout](noise((6, 9), dtype))
            assert_close(getattr(lamina.fft, name)(x), getattr(scipy.fft, name)(np.array(x)))


def test_a_large_result_starts_on_a_cache_line():
    for rows in range(128, 136):
        x = noise((rows, 512), "c16")
        result = lamina.fft.fft(x)
        assert (result.ctypes.data % 64, result.flags.c_contiguous, result.flags.writeable) == (0, True, True)
        assert_close(result, scipy.fft.fft(x))


def test_the_memory_of_a_huge_result_is_reused_only_after_its_last_view():
    def transform(value, rows=2048):
        return lamina.fft.fft(np.broadcast_to(complex(value), (rows, 1024)))

    lamina.release_memory()
    tracemalloc.start()
    first = transform(1)
    address, column = first.ctypes.data, np.asarray(memoryview(first.T[0].real))
    del first
    second = transform(2)
    assert second.ctypes.data != address
    assert (column == 1024).all()
    del column
    assert transform(3).ctypes.data == address
    del second

    for rows in range(2049, 2053):
        transform(1, rows)
    assert tracemalloc.get_traced_memory()[0] >> 20 == 64
    lamina.release_memory()
    assert tracemalloc.get_traced_memory()[0] >> 20 == 0
    tracemalloc.stop()


def test_other_things_that_numpy_takes():
    for x in ((1, 2, 3), range(5), array.array("f", [1, 2]), np.array([1, 2], "O"), np.array([1, 2], np.longlong)):
        assert_close(lamina.fft.fft(x), scipy.fft.fft(np.asarray(x)))


@pytest.mark.parametrize("layout", ["unaligned", "big_endian"])
def test_out_may_be_unaligned_or_big_endian(layout):
    x = noise((4, 6), "c8")
    out = COPIED[layout](np.zeros_like(x))
    assert lamina.fft.fft2(x, out=out) is out
    assert_close(out.astype("c8"), scipy.fft.fft2(x))


@pytest.mark.parametrize("layout", LENT)
@pytest.mark.parametrize("dtype", ["i2", "c8"])
def test_nothing_is_copied_where_the_layout_allows(layout, dtype):
    x = LENT[layout](noise((256, 256), dtype))
    out = lamina.fft.fft(x)
    tracemalloc.start()
    lamina.fft.fft(x, out=out)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4096
    how = lamina.fft.Plan(x.shape, out.dtype, axes=-1).explain(x, out)
    assert (how.input, how.output) == ("direct", "direct")
