"""What lamina.scipy_backend serves, and what it passes on. scipy_suite.py runs SciPy's own tests."""

import numpy as np
import pytest
import scipy.fft

import lamina
from support import TRANSFORMS, assert_close, noise, run_script


@pytest.mark.parametrize("name", TRANSFORMS)
def test_it_serves_every_transform_by_itself(name):
    x = noise((4, 6))
    expected = getattr(scipy.fft, name)(x, norm="ortho")
    with scipy.fft.set_backend(lamina.scipy_backend, only=True):
        assert_close(getattr(scipy.fft, name)(x, norm="ortho"), expected)
        assert_close(getattr(scipy.fft, name)(x=x, norm="ortho"), expected)


def test_small_results_do_not_depend_on_the_memory_order():
    x = noise((8, 7, 13), "c8")
    with scipy.fft.set_backend(lamina.scipy_backend, only=True):
        assert np.array_equal(scipy.fft.fftn(np.asfortranarray(x)), scipy.fft.fftn(x))


def test_it_passes_on_the_rest():
    calls = [lambda: scipy.fft.fft(np.ones(4, np.longdouble)), lambda: scipy.fft.fht(np.ones(4), 1, 0)]
    for call in [*calls, lambda: scipy.fft.fft(x=np.ones((1,) * 17))]:
        expected = call()
        with scipy.fft.set_backend(lamina.scipy_backend):
            assert_close(call(), expected)
        with (
            scipy.fft.set_backend(lamina.scipy_backend, only=True),
            pytest.raises(NotImplementedError, match="backend"),
        ):
            call()


def test_it_passes_on_as_the_global_backend_too():
    run_script("""
        import lamina, numpy as np, scipy.fft
        scipy.fft.set_global_backend(lamina.scipy_backend)
        assert scipy.fft.fft(np.ones(4, np.longdouble)).dtype == np.clongdouble
    """)


def test_it_takes_scipys_workers(monkeypatch):
    monkeypatch.setattr(lamina.fft, "fft", lambda *arguments, **options: options.get("workers") or arguments[5])
    with scipy.fft.set_backend(lamina.scipy_backend):
        assert scipy.fft.fft([1]) == 1
        with scipy.fft.set_workers(3):
            assert scipy.fft.fft([1], workers=None) == scipy.fft.fft([1], 1, 0, None, False, None) == 3
            assert scipy.fft.fft([1], workers=2) == scipy.fft.fft([1], 1, 0, None, False, 2) == 2
