// A vector whose length the caller chose, so that a lack of room is one of lamina's errors.
#pragma once

#include <exception>
#include <string_view>
#include <vector>

#include <lamina/dims.hpp>
#include <lamina/errors.hpp>

#include "core/support/message.hpp"

namespace lamina::detail {

template <class Number>
std::vector<Number> host_vector(std::string_view operation, Index length) {
    require_room_on_host(operation, static_cast<std::size_t>(length), sizeof(Number));
    try {
        return std::vector<Number>(static_cast<std::size_t>(length));
    } catch (const std::exception&) {
        fail<OutOfMemory>(operation, "no room on the host for ", length, " numbers of ", sizeof(Number), " bytes");
    }
}

}  // namespace lamina::detail
