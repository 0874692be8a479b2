// Opens, calls and closes a plugin five times, without linking lamina itself. The test is the exit status.
#include <dlfcn.h>

#include <future>

#include "tests/process/child.hpp"

int main(int /*argc*/, char** argv) {  // NOLINT(bugprone-exception-escape): an exception fails the test
    // Not on the main thread, where a thread_local of lamina's would keep the plugin mapped by chance.
    const auto open_and_close = [&] {
        for (int time = 0; time < 5; ++time) {
            void* plugin = dlopen(argv[1], RTLD_NOW);
            EXPECT(plugin != nullptr);
            EXPECT(reinterpret_cast<bool (*)()>(dlsym(plugin, "transform_in_plugin"))());
            void* in_lamina = dlsym(plugin, "_ZN6lamina11cpu_threadsEv");
            EXPECT(dlclose(plugin) == 0);

            Dl_info still_mapped{};
            EXPECT(dladdr(in_lamina, &still_mapped) != 0);
            EXPECT(lamina::test::helper_threads() == 1);
        }
    };
    std::async(std::launch::async, open_and_close).get();
}
