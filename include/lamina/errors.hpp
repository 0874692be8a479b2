/// \file
/// The exceptions that lamina throws.
#pragma once

#include <stdexcept>

namespace lamina {

/// The base of every error. A message names the operation, the values at fault and, where there is one, the way out.
///
/// A call that throws InvalidArgument or Unsupported has changed no array. After any other error its outputs are
/// unspecified, and nothing else has changed.
struct Error : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// A wrong shape, bound, axis or device, or an empty handle.
struct InvalidArgument : Error {
    using Error::Error;
};

/// The host, the driver or a pool's limit refused memory. A pool gives the bytes asked for, used and reserved.
struct OutOfMemory : Error {
    using Error::Error;
};

/// A sound request that this build, device or engine lacks.
struct Unsupported : Error {
    using Error::Error;
};

/// A vendor's call failed. Names the call and its error code.
struct BackendError : Error {
    using Error::Error;
};

/// A device's compiler refused a kernel. The message ends with the compiler's log.
struct CompileError : BackendError {
    using BackendError::BackendError;
};

}  // namespace lamina
