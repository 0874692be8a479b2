"""Arrays in host memory that come by DLPack."""

import types

import numpy as np
import pytest
import scipy.fft

import lamina
from dlpack_structs import Export, name_of
from support import TRANSFORMS, assert_close, noise


class Foreign:
    """An array of a library that follows the array API standard."""

    def __init__(self, values):
        self.values = values

    def __dlpack__(self, **options):
        return self.values.__dlpack__(**options)

    def __dlpack_device__(self):
        return 1, 0

    def __array_namespace__(self):
        return types.SimpleNamespace(from_dlpack=lambda x: type(self)(np.from_dlpack(x)))


class FromBefore1(Foreign):
    def __dlpack__(self, stream=None):
        return self.values.__dlpack__()


class HandMade:
    def __init__(self, values, device=(1, 0)):
        self.values, self.device = values, device
        self.export = Export(values.ctypes.data, (1, 0), values.shape, values.strides, values.dtype)

    def __dlpack__(self, **_options):
        return self.export.capsule

    def __dlpack_device__(self):
        return self.device


@pytest.mark.parametrize("kind", [Foreign, FromBefore1])
def test_the_result_is_of_the_same_kind(kind):
    for name in [*TRANSFORMS, "fftshift"]:
        x = noise((8, 12), "f4")[::-1, 1::2]
        result = getattr(lamina.fft, name)(kind(x))
        assert type(result) is kind
        assert_close(result.values, getattr(scipy.fft, name)(x))


def test_out_is_written_unless_it_is_read_only():
    x, out = noise(8, "c8"), Foreign(np.zeros(8, "c8"))
    x.flags.writeable = False
    assert lamina.fft.fft(Foreign(x), out=out, overwrite_x=True) is out
    assert_close(out.values, scipy.fft.fft(x))
    with pytest.raises(ValueError, match="read-only"):
        lamina.fft.fft(out, out=Foreign(x))
    with pytest.raises(TypeError, match="host memory"):
        lamina.fft.fft(out, out=[0j] * 8)


def test_a_capsule_is_renamed_and_its_tensor_deleted_once():
    x = HandMade(noise(9))
    x.export.managed.tensor.byte_offset, x.export.managed.tensor.shape[0] = 8, 8
    assert_close(lamina.fft.rfft(x), scipy.fft.rfft(x.values[1:]))
    assert (name_of(x.export.capsule), x.export.deletions) == (b"used_dltensor_versioned", 1)
    with pytest.raises(ValueError, match="yet to be used"):
        lamina.fft.rfft(x)
    assert x.export.deletions == 1


@pytest.mark.parametrize(
    ("member", "value", "error", "words"),
    [
        ("major", 2, lamina.Unsupported, r"DLPack 2\.1"),
        ("code", 3, lamina.Unsupported, "code 3"),
        ("lanes", 2, ValueError, "2 lanes"),
        ("ndim", -1, ValueError, "rank of -1"),
        ("data", None, ValueError, "null"),
        ("shape", None, ValueError, "no shape"),
        ("byte_offset", 3, ValueError, "alignment"),
        ("byte_offset", 2**63, ValueError, "overflows"),
        ("device_type", 2, ValueError, "cuda"),
    ],
)
def test_an_unsound_tensor_is_refused_and_stays_its_owners(member, value, error, words):
    x = HandMade(noise(8))
    setattr(x.export.managed if member == "major" else x.export.managed.tensor, member, value)
    with pytest.raises(error, match=words):
        lamina.fft.fft(x)
    assert (name_of(x.export.capsule), x.export.deletions) == (b"dltensor_versioned", 0)


def test_other_devices_and_other_objects_are_refused():
    with pytest.raises(lamina.Unsupported, match="device type 10"):
        lamina.fft.fft(HandMade(noise(8), device=(10, 0)))
    for returned in (None, 5):
        with pytest.raises(ValueError, match="capsule"):
            lamina.fft.fft(types.SimpleNamespace(__dlpack__=lambda returned=returned, **_: returned))
