/// \file
/// The version of these headers. The build reads it from here.
#pragma once

#include <string_view>

/// Rises if a program written against an earlier release would break, which is promised not to happen.
#define LAMINA_VERSION_MAJOR 1
/// Rises when the API grows.
#define LAMINA_VERSION_MINOR 1
/// Rises with fixes.
#define LAMINA_VERSION_PATCH 0

namespace lamina {

/// The version of the library that is linked, such as "1.1.0".
std::string_view version();

}  // namespace lamina
