// Binds each recorded pass to the places and loops of its step.
#include "fft/engines/vkfft/plan.hpp"

#include <algorithm>

#include <lamina/errors.hpp>

#include "core/support/arithmetic.hpp"
#include "core/support/message.hpp"
#include "fft/engines/vkfft/tables.hpp"

namespace lamina::detail::vkfft {
namespace {

// Where a pass finds its tiles: on its step's loops, with these strides.
struct Side {
    Place place;
    Index shift = 0;
    std::vector<Index> strides = {};
};

struct BoundLaunch {
    TileLaunch launch;
    Place source;
    Place target;
};

// What work in flight needs, and so what may outlive the plan.
struct Launches {
    std::vector<Tables> tables;
    std::vector<BoundLaunch> in_order;
};

Index tile_count(const Step& step) {
    Index count = 1;
    for (const Loop& loop : step.repeats.loops) count *= loop.length;
    return count;
}

Side side_in_view(const Step& step, Slot slot) {
    const bool is_input = slot == input_slot;
    Side side{is_input ? step.source : step.target, is_input ? step.repeats.input_shift : step.repeats.output_shift};
    for (const Loop& loop : step.repeats.loops)
        side.strides.push_back(is_input ? loop.input_stride : loop.output_stride);
    return side;
}

Side side_in_scratch(const Step& step, Index offset, Index tile_bytes) {
    Side side{Place::scratch, offset};
    Index stride = tile_bytes * tile_count(step);
    for (const Loop& loop : step.repeats.loops) side.strides.push_back(stride /= loop.length);
    return side;
}

TileWalk walk_between(const Step& step, const Side& source, const Side& target) {
    LoopNest nest{{}, source.shift, target.shift};
    for (std::size_t level = 0; level < step.repeats.loops.size(); ++level) {
        nest.loops.push_back({step.repeats.loops[level].length, source.strides[level], target.strides[level]});
    }
    return walk_over(nest);
}

std::vector<std::byte> scale_argument(const Step& step) {
    const auto bytes_of = [](const auto value) {
        const auto bytes = std::as_bytes(std::span(&value, 1));
        return std::vector(bytes.begin(), bytes.end());
    };
    return step.tile.precision == Precision::f32 ? bytes_of(static_cast<float>(step.scale)) : bytes_of(step.scale);
}

class Plan final : public EnginePlan {
public:
    Plan(const Schedule& schedule, Workshop& workshop) : alignment_(workshop.device.info().base_alignment) {
        for (const Step& step : schedule.steps) add(step, schedule.scratch_bytes, workshop);
    }

    ~Plan() override { usage_.keep_until_done(launches_); }

    std::size_t scratch_bytes() const override { return static_cast<std::size_t>(scratch_bytes_); }

    void run(Submission& submission, const Operand& input, const Operand& output,
             backend::Region scratch) const override {
        submission.uses(usage_, Touch::shared);
        const Operand in_scratch{scratch};
        const auto at = [&](Place place) -> const Operand& {
            if (place == Place::scratch) return in_scratch;
            return place == Place::input ? input : output;
        };
        for (const BoundLaunch& bound : launches_->in_order) {
            bound.launch.enqueue(submission.queue(), at(bound.source), at(bound.target), alignment_);
        }
    }

private:
    // Each step has the scratch from `free_scratch` on to itself.
    void add(const Step& step, Index free_scratch, Workshop& workshop) {
        const Recording recording = workshop.record(step.tile, workshop.target);
        const Tables& tables = launches_->tables.emplace_back(recording, step.tile, workshop);

        std::vector sides{side_in_view(step, input_slot), side_in_view(step, output_slot)};
        for (const Slot slot : {temporary_slot, spare_slot}) {
            const auto tile_bytes = static_cast<Index>(recording.slot_bytes[slot]);
            if (tile_bytes > 0) free_scratch = round_up(free_scratch, static_cast<Index>(alignment_));
            sides.push_back(side_in_scratch(step, free_scratch, tile_bytes));
            free_scratch += tile_bytes * tile_count(step);
        }
        scratch_bytes_ = std::max(scratch_bytes_, free_scratch);

        for (const Pass& pass : recording.passes) {
            if (pass.launch.blocks.y > workshop.target.limits.max_blocks.y) {
                fail<Unsupported>("VkFFT", "a transform of length ", step.tile.length, " needs a grid of ",
                                  pass.launch.blocks.y, " rows, which is more than the device takes");
            }
            const bool scales = step.scale != 1 && &pass == &recording.passes.back();
            const auto precision = scales ? std::optional(step.tile.precision) : std::nullopt;
            const Side& source = sides.at(pass.source());
            const Side& target = sides.at(pass.target());
            TileLaunch launch{.kernel = workshop.kernels.find_or_build(pass.kernel, precision, step.tile),
                              .launch = pass.launch,
                              .max_tiles_in_launch = workshop.target.limits.max_blocks.z,
                              .walk = walk_between(step, source, target),
                              .tables = tables.for_pass(pass),
                              .scale = scales ? scale_argument(step) : std::vector<std::byte>{}};
            launch.launch.blocks.z = tile_count(step);
            launches_->in_order.push_back({std::move(launch), source.place, target.place});
        }
    }

    std::size_t alignment_;
    Index scratch_bytes_ = 0;
    std::shared_ptr<Launches> launches_ = std::make_shared<Launches>();
    mutable Usage usage_;
};

}  // namespace

std::shared_ptr<const EnginePlan> make_plan(const Schedule& schedule, Workshop& workshop) {
    return std::make_shared<Plan>(schedule, workshop);
}

}  // namespace lamina::detail::vkfft
