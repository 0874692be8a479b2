// Runs of pages with one location.
#include "core/memory/location_ledger.hpp"

#include <algorithm>

#include "core/support/arithmetic.hpp"

namespace lamina::detail {
namespace {

LedgeredMemory& ledgers_of(backend::Region region) { return dynamic_cast<LedgeredMemory&>(*region.memory); }

}  // namespace

void LocationLedger::set(std::size_t offset, std::size_t size, const Location& location) {
    const std::size_t first = offset / page_bytes;
    const std::size_t past = divide_up(offset + size, page_bytes);
    const std::lock_guard lock(mutex_);
    const auto after = runs_.try_emplace(past, std::prev(runs_.upper_bound(past))->second).first;
    runs_.erase(std::next(runs_.insert_or_assign(first, location).first), after);
}

Location LocationLedger::get(std::size_t offset, std::size_t size) const {
    const std::lock_guard lock(mutex_);
    const auto first = std::prev(runs_.upper_bound(offset / page_bytes));
    const auto past = runs_.lower_bound(divide_up(offset + size, page_bytes));
    const bool agree = std::all_of(first, past, [&](const auto& run) { return run.second == first->second; });
    return agree ? first->second : Nowhere{};
}

void LedgeredManagedMemory::prefetch(backend::Queue& queue, backend::Region region, Location destination) {
    migrate(queue, region, destination);
    ledgers_of(region).last_prefetch.set(region.offset, region.size, destination);
}

void LedgeredManagedMemory::advise(backend::Region region, Advice advice, Location location) {
    if (advice == Advice::preferred_location || advice == Advice::unset_preferred_location) {
        ledgers_of(region).preferred.set(region.offset, region.size, location);
    }
}

Location LedgeredManagedMemory::preferred_location(backend::Region region) {
    return ledgers_of(region).preferred.get(region.offset, region.size);
}

Location LedgeredManagedMemory::last_prefetch_location(backend::Region region) {
    return ledgers_of(region).last_prefetch.get(region.offset, region.size);
}

}  // namespace lamina::detail
