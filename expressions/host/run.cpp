// A pass on the host: a worker for each thread, and the walk over its tiles.
#include "expressions/host/worker.hpp"

namespace lamina::detail::expressions {
namespace {

struct HostPass {
    explicit HostPass(const Pass& pass) : blocks(block_program_of(pass)), code(machine_code_for(pass, blocks)) {
        const Index calls = code ? std::ssize(pass.tiling.shifts) : std::ssize(blocks.each_block) + 1;
        const int count =
            pass.scatter ? pass.scatter->copies : workers_for(pass.tiling, divide_up(work_for_a_thread, calls));
        workers.reserve(count);
        for (int worker = 0; worker < count; ++worker) workers.emplace_back(pass, blocks, code ? code->loop : nullptr);
    }

    BlockProgram blocks;
    std::shared_ptr<const MachineCode> code;
    std::vector<Worker> workers;
};

}  // namespace

void run_on_host(const Queue& queue, Pass pass, std::span<const View> operands) {
    const auto prepared = std::make_shared<HostPass>(pass);
    walk_on_host(queue, std::move(pass.tiling), operands, static_cast<int>(prepared->workers.size()),
                 [prepared](const HostTile& tile) { prepared->workers[tile.worker].run(tile); });
}

}  // namespace lamina::detail::expressions
