// A pass on the host: its tiles are dealt out to threads.
#include <algorithm>

#include "core/device/abilities/host_execution.hpp"
#include "core/device/device_state.hpp"
#include "core/support/threads.hpp"
#include "expressions/host/worker.hpp"

namespace lamina::detail::expressions {
namespace {

// Steps times elements, below which another thread costs more to wake than it saves.
constexpr double work_for_a_thread = 400'000;

struct HostJob {
    explicit HostJob(Pass work) : pass(std::move(work)), schedule(schedule_of(pass)) {
        const Tiling& tiling = pass.tiling;
        const auto tiles = static_cast<double>(tiling.tile_count());
        const TileLoop loop = machine_code_for(pass, schedule);
        const std::size_t steps = loop != nullptr ? tiling.shifts.size() : schedule.each_block.size() + 1;
        const auto tile_work = static_cast<double>(tiling.x_span * tiling.y_span * steps);
        const auto count = static_cast<int>(
            std::clamp(tiles * tile_work / work_for_a_thread, 1.0, std::min<double>(tiles, thread_count())));
        workers.reserve(count);
        for (int worker = 0; worker < count; ++worker) workers.emplace_back(pass, schedule, loop);
    }

    void run(std::span<std::byte* const> addresses) {
        for (std::size_t operand = 0; operand < starts.size(); ++operand) {
            starts[operand] = addresses[operand] + origins[operand];
        }
        const Index tiles = pass.tiling.tile_count();
        const auto count = static_cast<Index>(workers.size());
        run_in_parallel(static_cast<int>(count), [&](int worker) {
            workers[worker].run(starts, tiles * worker / count, tiles * (worker + 1) / count);
        });
    }

    Pass pass;
    Schedule schedule;
    std::vector<Worker> workers;
    std::vector<Index> origins = pass.tiling.shifts;  // of each operand's first tile, within its region
    std::vector<std::byte*> starts = std::vector<std::byte*>(origins.size());
};

}  // namespace

void run_on_host(const Queue& queue, Pass pass, std::span<const View> operands) {
    const auto job = std::make_shared<HostJob>(std::move(pass));
    std::vector<backend::Region> regions;
    regions.reserve(operands.size());

    Submission submission(queue);
    for (std::size_t index = 0; index < operands.size(); ++index) {
        const Operand operand = index == 0 ? submission.writes(operands[0]) : submission.reads(operands[index]);
        regions.push_back(operand.region);
        job->origins[index] += static_cast<Index>(operand.origin);
    }
    submission.device().abilities().host_execution->run(
        submission.queue(), regions, [job](std::span<std::byte* const> addresses) { job->run(addresses); });
}

}  // namespace lamina::detail::expressions
