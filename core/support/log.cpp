// Writing the log.
#include "core/support/log.hpp"

#include <cstdio>

#include "core/support/environment.hpp"
#include "core/support/once.hpp"

namespace lamina::detail {

bool log_enabled() {
    return made_once([] {
        const auto setting = environment("LAMINA_LOG");
        return setting && setting != "0" && setting != "off";
    });
}

// One call, so that the lines of several threads do not mix.
void write_log_line(std::string_view line) {
    std::fprintf(stderr, "lamina: %.*s\n", static_cast<int>(line.size()), line.data());
}

}  // namespace lamina::detail
