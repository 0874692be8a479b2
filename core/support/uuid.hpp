// The text of a device's UUID.
#pragma once

#include <cstddef>
#include <span>
#include <string>

namespace lamina::detail {

// In 8-4-4-4-12 hexadecimal digits.
inline std::string format_uuid(std::span<const std::byte, 16> bytes) {
    std::string text;
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        if (i == 4 || i == 6 || i == 8 || i == 10) text += '-';
        for (const int shift : {4, 0}) text += "0123456789abcdef"[std::to_integer<int>(bytes[i]) >> shift & 15];
    }
    return text;
}

}  // namespace lamina::detail
