// Waits in the destructor of a thread_local, which runs before those of statics and before atexit() functions.
#include "core/queue/exit_drain.hpp"

#include <unistd.h>

#include "core/support/weak_list.hpp"

namespace lamina::detail {
namespace {

WeakList<Timeline>& timelines_to_drain() {
    static auto& list = *new WeakList<Timeline>;
    return list;
}

struct ExitDrain : backend::Resource {
    ~ExitDrain() override {
        if (getpid() != process) return;  // a forked child has none of the driver's threads
        try {
            for (const auto& timeline : timelines_to_drain().live()) timeline->wait(timeline->issued());
        } catch (const std::exception&) {
            // The device is lost, and nothing more will run on it.
        }
    }

    pid_t process = getpid();
};

bool arm_on_main_thread() {
    if (gettid() != getpid()) return false;
    thread_local const ExitDrain drain;
    return true;
}

[[maybe_unused]] const bool armed_at_load = arm_on_main_thread();

}  // namespace

void drain_at_exit(const std::shared_ptr<Timeline>& timeline) {
    arm_on_main_thread();
    timelines_to_drain().add(timeline);
}

}  // namespace lamina::detail
