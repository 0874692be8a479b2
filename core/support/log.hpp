// The lines that LAMINA_LOG turns on.
#pragma once

#include <string_view>

#include "core/support/message.hpp"

namespace lamina::detail {

bool log_enabled();
void write_log_line(std::string_view line);

// Prints "lamina: parts" on standard error.
template <class... Parts>
void log_line(const Parts&... parts) {
    if (log_enabled()) write_log_line(message(parts...));
}

}  // namespace lamina::detail
