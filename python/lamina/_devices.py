"""What lamina can run on."""

from dataclasses import dataclass

from lamina import _core


@dataclass(frozen=True)
class Device:
    """A description of a device. Calls take none: a transform runs where its input lives."""

    id: str
    """Such as ``"host"``, ``"opencl:0"`` or ``"cuda:1"``."""
    name: str
    """The vendor's name for it."""
    backend: str
    """``"host"``, ``"opencl"`` or ``"cuda"``."""
    is_cpu: bool
    has_double: bool
    memory_bytes: int


def devices() -> list[Device]:
    """Return every device. The host is always among them, and a backend with no driver adds none."""
    return [
        Device(each.id, each.name, each.backend, each.is_cpu, each.has_double, each.memory_bytes)
        for each in _core.Device.all()
    ]
