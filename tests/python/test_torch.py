"""PyTorch itself, where it is installed."""

import pytest
import scipy.fft

import lamina
from support import TRANSFORMS, assert_close, noise, require


@pytest.fixture
def torch():
    return require("torch")


@pytest.fixture(params=["cpu", "cuda"])
def device(request, torch):
    if request.param == "cuda" and not torch.cuda.is_available():
        pytest.skip("for lack of a GPU for PyTorch")
    return request.param


def test_a_tensor_gives_a_tensor(torch, device):
    values = noise((3, 8, 12), "f4")
    x = torch.from_numpy(values).to(device)[1, :, 1::2].T
    for name in [*TRANSFORMS, "fftshift"]:
        result = getattr(lamina.fft, name)(x)
        assert (type(result), result.device) == (torch.Tensor, x.device)
        assert_close(result.cpu().numpy(), getattr(scipy.fft, name)(values[1, :, 1::2].T))


def test_half_precision_conjugates_and_out(torch, device):
    halves = torch.from_numpy(noise(16, "f4")).to(device, torch.bfloat16)
    assert_close(lamina.fft.rfft(halves).cpu().numpy(), scipy.fft.rfft(halves.float().cpu().numpy()))

    values = noise(16, "c8")
    x, out = torch.from_numpy(values).to(device), torch.zeros(2, 16, dtype=torch.complex64, device=device)
    lamina.fft.Plan(x.shape, x.dtype).forward(x.conj(), out[1])
    assert_close(out[1].cpu().numpy(), scipy.fft.fft(values.conj()))
    with pytest.raises(ValueError, match="conjugated"):
        lamina.fft.fft(x, out=out[1].conj())
    assert lamina.fft.fft(out[:0]).shape == (0, 16)


def test_a_gradient_is_not_lost_in_silence(torch, device):
    with pytest.raises((BufferError, RuntimeError), match="gradient"):
        lamina.fft.fft(torch.ones(4, device=device, requires_grad=True))


def test_work_is_in_the_order_of_the_current_stream(torch):
    if not torch.cuda.is_available():
        pytest.skip("for lack of a GPU for PyTorch")
    with torch.cuda.stream(torch.cuda.Stream()):
        x = torch.zeros(1 << 24, device="cuda")
        for _ in range(64):
            x += 1
        assert lamina.fft.rfft(x, norm="forward")[0].item() == pytest.approx(64)
