// A fill: by the driver, by the host's threads or by a kernel.
#include <algorithm>
#include <array>

#include <lamina/detail/transfer.hpp>

#include "core/device/abilities/host_execution.hpp"
#include "core/device/device_state.hpp"
#include "core/memory/views.hpp"
#include "core/queue/queue_state.hpp"
#include "core/transfer/device_walk.hpp"
#include "core/transfer/host_walk.hpp"

namespace lamina::detail {
namespace {

// Zero, the usual value, comes down to one byte whatever its type.
std::span<const std::byte> shortest_pattern(std::span<const std::byte> element) {
    for (const std::size_t period : {1, 2, 4}) {
        if (element.size() % period == 0 &&
            std::equal(element.begin() + static_cast<Index>(period), element.end(), element.begin())) {
            return element.first(period);
        }
    }
    return element;
}

bool driver_can_fill(const Walk& walk, std::span<const std::byte> pattern, const View& target) {
    return walk.loops.empty() && 4 % pattern.size() == 0 && position_of(target).byte % pattern.size() == 0;
}

void fill_from_host(const Queue& queue, const Walk& walk, std::span<const std::byte> pattern, const View& target) {
    std::vector<std::byte> owned(pattern.begin(), pattern.end());
    Submission submission(queue);
    const Operand to = submission.writes(target);
    if (!is_device_visible(target)) {
        submission.queue().call([walk, owned, address = host_address(target)] { fill_on_host(walk, owned, address); });
        return;
    }
    submission.device().abilities().host_execution->run(submission.queue(), std::array{to.region},
                                                        [walk, owned, to](std::span<std::byte* const> addresses) {
                                                            fill_on_host(walk, owned, addresses[0] + to.origin);
                                                        });
}

void fill_with_pattern(const Queue& queue, const View& target, std::span<const std::byte> pattern) {
    const Walk walk = plan_walk(target.layout, target.layout);
    if (is_device_visible(target) && driver_can_fill(walk, pattern, target)) {
        Submission submission(queue);
        submission.queue().fill(submission.writes(target).region, pattern);
    } else if (!is_device_visible(target) || state_of(queue, "fill").device().abilities().host_execution != nullptr) {
        fill_from_host(queue, walk, pattern, target);
    } else if (pattern.size() <= longest_kernel_pattern) {
        fill_by_kernel(queue, walk, pattern, target);
    } else {
        // A record too long for a kernel's arguments goes piece by piece, each as a field of it.
        for (std::size_t done = 0; done < pattern.size(); done += longest_kernel_pattern) {
            const auto piece = pattern.subspan(done, std::min(longest_kernel_pattern, pattern.size() - done));
            const Layout field = field_of(target.layout, {{}, {}, static_cast<Index>(done), std::ssize(piece)});
            fill_with_pattern(queue, {target.buffer, field}, piece);
        }
    }
}

void check_and_fill(const Queue& queue, const View& target, std::span<const std::byte> pattern) {
    constexpr std::string_view operation = "fill";
    require_on_device(operation, "the target", target, state_of(queue, operation).device().handle());
    require_writable(operation, "the target", target);
    if (!has_no_elements(target)) fill_with_pattern(queue, target, pattern);
}

}  // namespace

void fill_view(const Queue& queue, const View& target, std::span<const std::byte> element) {
    check_and_fill(queue, target, shortest_pattern(element));
}

void clear_view(const Queue& queue, const View& target) { check_and_fill(queue, target, std::array{std::byte{0}}); }

}  // namespace lamina::detail
