// The notes that say which queues may still be using a thing.
#pragma once

#include <memory>
#include <vector>

#include "core/queue/timeline.hpp"

namespace lamina::detail {

// What a submission does with a thing, and so which work of other queues it must follow.
enum class Touch {
    shared,     // the caller orders its own data: follow only the thing's earlier owners
    read,       // also follow writers
    exclusive,  // follow everyone
};

// While the thing is shared, its device's SubmissionLock guards this.
class Usage {
public:
    // Makes `queue`, which `timeline` belongs to, wait for what it must follow.
    void order(backend::Queue& queue, const std::shared_ptr<Timeline>& timeline, Touch touch);
    // After order(), and after the work was enqueued.
    void note(const Timeline& timeline, Ticket ticket, Touch touch) noexcept;
    // After order(). The caller will enqueue work that lamina cannot see, at any time while the thing lives.
    // `keeper`, if any, holds the timeline open for that long.
    void lend(const Timeline& timeline, const std::shared_ptr<const void>& keeper) noexcept;

    // Takes on the unfinished work of the memory's earlier owner, which everyone must then follow.
    void inherit(const Usage& earlier);
    // The part that was inherited.
    Usage inherited() const;

    bool empty() const { return uses_.empty(); }
    // Blocks until all of the work has ended.
    void wait() const;
    // Holds `object` until all of the work has ended, without blocking while the queues live.
    void keep_until_done(const std::shared_ptr<const void>& object) const noexcept;

    // Work on the thing is being enqueued without the lock, so there is no ticket yet for another queue to follow.
    bool is_in_blocking_call = false;

private:
    struct Use {
        std::shared_ptr<Timeline> timeline;
        Ticket inherited = 0;
        Ticket exclusive = 0;
        Ticket any = 0;
        bool follows_inherited = false;  // this queue has waited for every other's `inherited`
        bool lent = false;
        std::shared_ptr<const void> keeper = {};

        Ticket latest() const { return lent ? timeline->advance() : any; }
        Ticket to_follow(Touch touch) const;
    };

    Use& use_by(const std::shared_ptr<Timeline>& timeline);
    void forget_finished();

    std::vector<Use> uses_;
};

}  // namespace lamina::detail
