// The parts of Dims that need not be inline.
#include <lamina/dims.hpp>

#include <algorithm>
#include <ostream>

#include <lamina/errors.hpp>

#include "core/support/message.hpp"

namespace lamina {

bool Dims::operator==(const Dims& other) const { return std::equal(begin(), end(), other.begin(), other.end()); }

void Dims::refuse_extent(std::uint64_t extent) {
    detail::fail<InvalidArgument>("Dims", extent, " does not fit a signed 64-bit index");
}

void Dims::refuse_rank() const {
    detail::fail<InvalidArgument>("Dims", "a rank is at most ", capacity, ", and ", *this,
                                  " has that many axes already");
}

void Dims::refuse_position(Index position) const {
    detail::fail<InvalidArgument>("Dims", "position ", position, " is out of range for ", *this);
}

std::ostream& operator<<(std::ostream& stream, const Dims& dims) {
    // Through to_string, since a locale that groups digits would add commas of its own.
    std::string text;
    for (const Index value : dims) text.append(text.empty() ? "" : ", ").append(std::to_string(value));
    return stream << '(' + text + ')';
}

}  // namespace lamina
