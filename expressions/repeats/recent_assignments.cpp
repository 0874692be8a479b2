// Keeps a bounded list of prepared assignments in each queue's memo.
#include "expressions/repeats/recent_assignments.hpp"

#include "core/device/device_state.hpp"
#include "core/queue/queue_state.hpp"
#include "core/support/shared_caches.hpp"
#include "expressions/repeats/prepared_assignment.hpp"

namespace lamina::detail::expressions {
namespace {

// The lists of all queues, as one of the process's caches.
class AllAssignments final : public AnyCache {
public:
    static constexpr CacheLimits limits = shared_cache_terms[static_cast<std::size_t>(SharedCache::formulas)].limits;
    static constexpr std::size_t most_bytes_for_a_queue = mebibyte;

    CacheCounts counts() const override { return {entries, bytes, limits}; }
    // Makes room for one more. No list knows when it was last used, so all start again.
    void trim() override {
        if (bytes > limits.bytes - most_bytes_for_a_queue) clear();
    }
    void clear() override;

    std::atomic<std::size_t> entries = 0;
    std::atomic<std::size_t> bytes = 0;
    WeakList<QueueState> queues;
};

AllAssignments& all_assignments() {
    return *made_once([] {
        auto* all = new AllAssignments;
        enrol_shared_cache(SharedCache::formulas, *all);
        return all;
    });
}

class RecentAssignments final : public backend::Resource {
public:
    ~RecentAssignments() override { keep_first(0); }

    bool try_run(const Queue& queue, const View& out, NumberType type, const Outline& formula) {
        for (const Entry& entry : entries_) {
            if (entry.hash == formula.hash() && entry.assignment->try_run(queue, out, type, formula)) return true;
        }
        return false;
    }

    // The oldest make room, however often they are used, so that a repeated call need note nothing.
    void add(QueueState& queue, std::uint64_t hash, std::unique_ptr<PreparedAssignment> assignment) {
        AllAssignments& all = all_assignments();
        if (!is_listed_) all.queues.add(queue.shared_from_this());
        is_listed_ = true;
        entries_.insert(entries_.begin(), {hash, std::move(assignment)});
        ++all.entries;
        all.bytes += entries_.front().assignment->bytes();
        std::size_t kept = 0;
        for (std::size_t bytes = 0; kept < std::min(entries_.size(), most_entries); ++kept) {
            bytes += entries_[kept].assignment->bytes();
            if (bytes > AllAssignments::most_bytes_for_a_queue) break;
        }
        keep_first(kept);
    }

    void keep_first(std::size_t count) {
        for (; entries_.size() > count; entries_.pop_back()) {
            --all_assignments().entries;
            all_assignments().bytes -= entries_.back().assignment->bytes();
        }
    }

private:
    static constexpr std::size_t most_entries = 64;

    struct Entry {
        std::uint64_t hash = 0;
        std::unique_ptr<PreparedAssignment> assignment;
    };

    std::vector<Entry> entries_;  // the newest first
    bool is_listed_ = false;
};

// A list that another thread is using at this moment is passed over.
void AllAssignments::clear() {
    for (const auto& queue : queues.live()) {
        if (const Memo::Turn turn{queue->assignments()}) turn.contents<RecentAssignments>().keep_first(0);
    }
}

}  // namespace

bool repeat_assignment(const Queue& queue, const View& out, NumberType type, const SharedNode& expression) {
    if (!queue || !expression) return false;
    QueueState& state = *Access::state(queue);
    if (state.device().is_inherited()) return false;
    const Outline formula(*expression);
    const Memo::Turn turn(state.assignments());
    return turn && !formula.empty() && turn.contents<RecentAssignments>().try_run(queue, out, type, formula);
}

bool run_and_remember(const Queue& queue, const TypedView& out, const SharedNode& expression, const Sources& sources,
                      const Pass& pass) {
    QueueState& state = *Access::state(queue);
    if (!PreparedAssignment::suits(pass, out.view.layout.shape)) return false;
    all_assignments().trim();
    const Outline formula(*expression);
    const Memo::Turn turn(state.assignments());
    if (!turn || formula.empty()) return false;

    // It is added first, since running out of memory must leave the output as it was.
    auto& recent = turn.contents<RecentAssignments>();
    recent.add(state, formula.hash(),
               std::make_unique<PreparedAssignment>(state.device(), out, formula, sources, pass));
    return recent.try_run(queue, out.view, out.type, formula);
}

}  // namespace lamina::detail::expressions
