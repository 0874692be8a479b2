"""lamina's exceptions. Each is also the built-in one that SciPy raises for the same fault."""


class Error(RuntimeError):
    """The base of every error from the library."""


class InvalidArgument(Error, ValueError):
    """A wrong shape, layout or device."""


class OutOfMemory(Error, MemoryError):
    """The system or a driver refused memory."""


class Unsupported(Error, NotImplementedError):
    """A sound request that this build, device or engine lacks, such as long double."""


class BackendError(Error):
    """A call of OpenCL or CUDA failed."""
