// Reporting that the host has no memory, and finding that out early.
#include <lamina/detail/out_of_memory.hpp>

#include <unistd.h>

#include <lamina/errors.hpp>

#include "core/support/arithmetic.hpp"
#include "core/support/host_bytes.hpp"
#include "core/support/message.hpp"

namespace lamina::detail {
namespace {

constexpr const char* no_room = "the host has run out of memory";

// A copy shares its text, and the C++ runtime has a reserve for exceptions, so throwing this needs no memory.
// Never destroyed, since static objects may use lamina to the end.
[[gnu::init_priority(101)]] const union SpareError {
    SpareError() : error(no_room) {}
    ~SpareError() {}

    OutOfMemory error;
} spare;

OutOfMemory error_for(std::string_view operation) try {
    return OutOfMemory(message(operation, ": ", no_room));
} catch (const std::bad_alloc&) {
    return spare.error;
}

}  // namespace

void refuse_for_lack_of_memory(std::string_view operation) { throw error_for(operation); }

void require_room_on_host(std::string_view operation, std::size_t count, std::size_t bytes_each) {
    const auto bytes = checked_product(count, bytes_each);
    if (bytes && *bytes < 16 * mebibyte) return;
    // The system may promise more than the machine has, and kill the process that takes it.
    const auto machine_bytes = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
    if (bytes && *bytes <= machine_bytes && allocate_host_bytes(*bytes, alignof(std::max_align_t))) return;
    fail<OutOfMemory>(operation, "no room on the host for ", count, " numbers of ", bytes_each, " bytes");
}

}  // namespace lamina::detail
