// What lamina arranges with the process as it is loaded: to hear of forks, and to stay mapped.
#include "core/support/process.hpp"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>

#include "core/support/spin_lock.hpp"

namespace lamina::detail {

constinit std::atomic<std::uint32_t> fork_depth = 0;

namespace {

void begin_child() {
    ++fork_depth;
    SpinLock::unlock_all();
}

// Our workers and a driver's threads run this code, and the caches last as long as the process. So the library or
// plugin that holds lamina ignores dlclose, as if it had been linked with -z nodelete.
void stay_mapped() {
    Dl_info symbol{};
    link_map* object = nullptr;
    if (dladdr1(reinterpret_cast<void*>(&begin_child), &symbol, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP))
        dlopen(object->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

// Before the constructors of the program's own static objects, which may use lamina.
[[gnu::constructor(101)]] void join_process() {
    pthread_atfork(SpinLock::lock_all, SpinLock::unlock_all, begin_child);
    stay_mapped();
}

}  // namespace
}  // namespace lamina::detail
