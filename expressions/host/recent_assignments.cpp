// Keeps a bounded list of prepared assignments in each queue's memo.
#include "expressions/host/recent_assignments.hpp"

#include "core/device/device_state.hpp"
#include "core/queue/queue_state.hpp"
#include "expressions/host/prepared_assignment.hpp"

namespace lamina::detail::expressions {
namespace {

class RecentAssignments final : public backend::Resource {
public:
    bool try_run(const DeviceState& host, const View& out, NumberType type, const Outline& formula) {
        for (const Entry& entry : entries_) {
            if (entry.hash == formula.hash() && entry.assignment->try_run(host, out, type, formula)) return true;
        }
        return false;
    }

    // The oldest make room, however often they are used, so that a repeated call need note nothing.
    void add(std::uint64_t hash, std::unique_ptr<PreparedAssignment> assignment) {
        entries_.insert(entries_.begin(), {hash, std::move(assignment)});
        std::size_t kept = 0;
        for (std::size_t bytes = 0; kept < std::min(entries_.size(), most_entries); ++kept) {
            bytes += entries_[kept].assignment->bytes();
            if (bytes > most_bytes) break;
        }
        entries_.resize(kept);
    }

private:
    static constexpr std::size_t most_entries = 64;
    static constexpr std::size_t most_bytes = mebibyte;

    struct Entry {
        std::uint64_t hash = 0;
        std::unique_ptr<PreparedAssignment> assignment;
    };

    std::vector<Entry> entries_;  // the newest first
};

}  // namespace

bool repeat_assignment(const Queue& queue, const View& out, NumberType type, const SharedNode& expression) {
    if (!queue || !expression) return false;
    QueueState& state = *Access::state(queue);
    if (!state.device().traits().runs_at_once) return false;
    const Outline formula(*expression);
    const Memo::Turn turn(state.assignments());
    return turn && !formula.empty() && turn.contents<RecentAssignments>().try_run(state.device(), out, type, formula);
}

bool run_and_remember(const Queue& queue, const TypedView& out, const SharedNode& expression, const Sources& sources,
                      const Pass& pass) {
    QueueState& state = *Access::state(queue);
    if (!state.device().traits().runs_at_once || !PreparedAssignment::suits(pass, out.view.layout.shape)) return false;
    const Outline formula(*expression);
    const Memo::Turn turn(state.assignments());
    if (!turn || formula.empty()) return false;

    // It is added first, since running out of memory must leave the output as it was.
    auto& recent = turn.contents<RecentAssignments>();
    recent.add(formula.hash(), std::make_unique<PreparedAssignment>(out, formula, sources, pass));
    return recent.try_run(state.device(), out.view, out.type, formula);
}

}  // namespace lamina::detail::expressions
