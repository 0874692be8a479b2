// What a whole run of a test program comes to, for its main().
#pragma once

#include <cstddef>

namespace lamina::test {

// A test counts once for each subject that it ran on.
struct Totals {
    std::size_t passed = 0;
    std::size_t failed = 0;
    std::size_t skipped = 0;
    bool is_all_skipped = false;  // whether every run of every test ended in a skip
};
Totals totals();

// Appends a line for each skipped test to the file that $LAMINA_TEST_SKIP_LOG names, from which ctest lists them.
void log_skips();

}  // namespace lamina::test
