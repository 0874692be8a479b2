// Running part of a test in a forked child, and looking at the process from within.
#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>
#include <stdexcept>
#include <string>

namespace lamina::test {

// Catch2's checks do not reach the parent, so a child uses this.
#define EXPECT(...) ((__VA_ARGS__) ? void() : throw std::logic_error("expected " #__VA_ARGS__))

// How the child ended: "exit 0" if `work` returned and so did the destructors of the static objects. One that hangs is
// ended by SIGALRM.
inline std::string in_a_child(const std::function<void()>& work) {
    std::fflush(nullptr);
    const pid_t child = fork();
    if (child == 0) {
        alarm(120);
        try {
            work();
        } catch (const std::exception& error) {
            std::fprintf(stderr, "in the child: %s\n", error.what());
            std::_Exit(1);
        }
        std::exit(0);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) != child) return "no child";
    return WIFEXITED(status) ? "exit " + std::to_string(WEXITSTATUS(status))
                             : "signal " + std::to_string(WTERMSIG(status));
}

// The threads that lamina has started in this process.
inline int helper_threads() {
    int count = 0;
    for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
        std::string name;
        std::ifstream(task.path() / "comm") >> name;
        count += name == "lamina" ? 1 : 0;
    }
    return count;
}

}  // namespace lamina::test
