// What every operation asks of the views that it is given.
#pragma once

#include <string_view>

#include <lamina/detail/aliasing.hpp>
#include <lamina/detail/view.hpp>
#include <lamina/pool.hpp>

#include "core/device/backend.hpp"

namespace lamina::detail {

// Checks that throw InvalidArgument. `role` is the argument's name in the message, such as "the output".
void require_on_device(std::string_view operation, std::string_view role, const View& view, const Device& device);
void require_writable(std::string_view operation, std::string_view role, const View& view);

inline bool has_no_elements(const View& view) { return element_count(view.layout.shape) == 0; }

// The functions below take views that have elements.

// Of element (0, ..., 0). Its `byte` also tells the alignment that the device sees.
backend::Position position_of(const View& view);
std::size_t offset_in_allocation(const View& view);
inline Index address_of(const View& view) { return static_cast<Index>(position_of(view).byte); }
// From the view's lowest byte to past its highest.
backend::Region region_of(const View& view);
// Whether each element of one lies exactly on the same element of the other.
bool same_elements(const View& first, const View& second);

// False of memory that only transfers reach, such as OpenCL's pinned memory. copy_view and fill_view take it;
// any other operation stages it.
bool is_device_visible(const View& view);
// Of element (0, ..., 0). Null unless the host may dereference it.
std::byte* host_address(const View& view);

// For scratch: the view's own pool if that holds device memory, else its device's. Results go in Buffer::pool().
Pool scratch_pool(const View& view);

// New, uninitialised and in C order, with the shape and element size of `view`.
View allocate_like(const View& view, const Pool& pool);

}  // namespace lamina::detail
