// Gathering and adding back on the host, run by run.
#include <algorithm>

#include "core/device/abilities/host_execution.hpp"
#include "core/device/device_state.hpp"
#include "core/support/threads.hpp"
#include "expressions/ir/numbers.hpp"
#include "expressions/patches/move.hpp"

namespace lamina::detail::expressions {
namespace {

constexpr Index elements_for_a_thread = 65536;

struct RunSteps {
    Index target;
    Index source;
    int parts;
};

using RunFunction = void (*)(std::byte* target, const std::byte* source, Index count, RunSteps steps);

template <class Part, PatchDirection direction>
void move_run(std::byte* target, const std::byte* source, Index count, RunSteps steps) {
    const auto move_parts = [](std::byte* to_bytes, const std::byte* from_bytes, Index parts) {
        auto* to = reinterpret_cast<Part*>(to_bytes);
        const auto* from = reinterpret_cast<const Part*>(from_bytes);
#pragma omp simd
        for (Index part = 0; part < parts; ++part) {
            to[part] = direction == PatchDirection::gather ? from[part] : static_cast<Part>(to[part] + from[part]);
        }
    };
    if (steps.target == steps.source && steps.target == steps.parts * Index{sizeof(Part)}) {
        return move_parts(target, source, count * steps.parts);
    }
    for (Index x = 0; x < count; ++x) move_parts(target + x * steps.target, source + x * steps.source, steps.parts);
}

// Integers are taken as unsigned, whose sums wrap round.
template <PatchDirection direction>
RunFunction run_function(const NumberTraits& traits) {
    if (traits.lane == Lane::f32) return move_run<float, direction>;
    if (traits.lane == Lane::f64) return move_run<double, direction>;
    if (traits.part_size == 1) return move_run<std::uint8_t, direction>;
    if (traits.part_size == 2) return move_run<std::uint16_t, direction>;
    return traits.part_size == 4 ? move_run<std::uint32_t, direction> : move_run<std::uint64_t, direction>;
}

// Gives the lowest digit of `number` in base `extent`, and drops it.
Index take_digit(Index& number, Index extent) {
    const Index digit = number % extent;
    number /= extent;
    return digit;
}

class HostMove {
public:
    HostMove(const PatchMove& move, std::size_t image_origin, std::size_t patches_origin)
        : geometry_(move.geometry),
          image_(move.image.layout),
          patches_(move.patches.layout),
          gathers_(move.gathers()),
          batch_axes_(move.batch_axes()),
          rank_(static_cast<Index>(geometry_.image.size())),
          runs_(move.run_count()),
          members_at_(geometry_.members_at()),
          parts_(traits_of(move.type).parts),
          function_(gathers_ ? run_function<PatchDirection::gather>(traits_of(move.type))
                             : run_function<PatchDirection::add_back>(traits_of(move.type))) {
        image_.offset = static_cast<Index>(image_origin);
        patches_.offset = static_cast<Index>(patches_origin);
    }

    void operator()(std::span<std::byte* const> addresses) const {
        const auto* index = reinterpret_cast<const Index*>(addresses[0]);
        const Index grain = runs_ / std::max<Index>(element_count(patches_.shape) / elements_for_a_thread, 1);
        parallel_for(runs_, grain, [&](Index begin, Index end) {
            for (Index run = begin; run < end; ++run) {
                const Place origin{addresses[1] + image_.offset, addresses[2] + patches_.offset};
                gathers_ ? gather(index, origin, run) : add_back(index, origin, run);
            }
        });
    }

private:
    struct Place {
        std::byte* image;
        std::byte* patches;
    };

    Index image_stride(Index axis) const { return image_.strides[batch_axes_ + axis]; }
    Index patch_stride(Index axis) const { return patches_.strides[batch_axes_ + 1 + axis]; }

    Place in_batch(Place place, Index number) const {
        for (Index axis = batch_axes_ - 1; axis >= 0; --axis) {
            const Index digit = take_digit(number, image_.shape[axis]);
            place.image += digit * image_.strides[axis];
            place.patches += digit * patches_.strides[axis];
        }
        return place;
    }

    void gather(const Index* index, Place place, Index run) const {
        for (Index axis = rank_ - 2; axis >= 0; --axis) {
            const Index digit = take_digit(run, geometry_.patch[axis]);
            place.image += digit * image_stride(axis);
            place.patches += digit * patch_stride(axis);
        }
        const Index patch = take_digit(run, geometry_.count);
        place = in_batch(place, run);
        for (Index axis = 0; axis < rank_; ++axis) place.image += index[patch * rank_ + axis] * image_stride(axis);
        function_(place.patches + patch * patches_.strides[batch_axes_], place.image, geometry_.patch[-1],
                  {patch_stride(rank_ - 1), image_stride(rank_ - 1), parts_});
    }

    void add_back(const Index* index, Place place, Index run) const {
        const Index last = rank_ - 1;
        std::array<Index, Dims::capacity> position;
        Index cell = take_digit(run, geometry_.cells[last]);
        const Index cell_begin = cell * geometry_.cell[last];
        Index cell_step = geometry_.cells[last];
        for (Index axis = last - 1; axis >= 0; --axis) {
            position[axis] = take_digit(run, geometry_.image[axis]);
            place.image += position[axis] * image_stride(axis);
            cell += position[axis] / geometry_.cell[axis] * cell_step;
            cell_step *= geometry_.cells[axis];
        }
        place = in_batch(place, run);

        const Index* starts = index + geometry_.starts_at() + cell;
        for (const Index patch : std::span(index + members_at_ + starts[0], index + members_at_ + starts[1])) {
            const Index* corner = index + patch * rank_;
            Index offset = patch * patches_.strides[batch_axes_];
            bool has_row = true;
            for (Index axis = 0; axis < last; ++axis) {
                const Index within = position[axis] - corner[axis];
                has_row = has_row && within >= 0 && within < geometry_.patch[axis];
                offset += within * patch_stride(axis);
            }
            if (!has_row) continue;
            const Index begin = std::max(cell_begin, corner[last]);
            const Index end = std::min(cell_begin + geometry_.cell[last], corner[last] + geometry_.patch[last]);
            function_(place.image + begin * image_stride(last),
                      place.patches + (offset + (begin - corner[last]) * patch_stride(last)), end - begin,
                      {image_stride(last), patch_stride(last), parts_});
        }
    }

    PatchGeometry geometry_;
    Layout image_;
    Layout patches_;
    bool gathers_;
    Index batch_axes_;
    Index rank_;
    Index runs_;
    Index members_at_;
    int parts_;
    RunFunction function_;
};

}  // namespace

void move_on_host(const Queue& queue, const PatchMove& move) {
    Submission submission(queue);
    const Operand index = submission.reads(move.index);
    const Operand image = move.gathers() ? submission.reads(move.image) : submission.writes(move.image);
    const Operand patches = move.gathers() ? submission.writes(move.patches) : submission.reads(move.patches);
    const std::array regions{index.region, image.region, patches.region};
    submission.device().abilities().host_execution->run(submission.queue(), regions,
                                                        HostMove(move, image.origin, patches.origin));
}

}  // namespace lamina::detail::expressions
