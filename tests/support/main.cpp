// The main() of every test program: Catch2's, with options for devices and random tests, and a table at the end.
#if __has_include(<catch2/catch_session.hpp>)
#include <catch2/catch_session.hpp>
#include <catch2/reporters/catch_reporter_event_listener.hpp>
#include <catch2/reporters/catch_reporter_registrars.hpp>
using ListenerBase = Catch::EventListenerBase;
using Catch::Clara::Opt;
#else
#define CATCH_CONFIG_RUNNER
// PoCL handles SIGFPE and others itself, and the sanitizers report a crash better.
#define CATCH_CONFIG_NO_POSIX_SIGNALS
#define CATCH_CONFIG_DEFAULT_REPORTER "console-with-skips"
#include <catch2/catch.hpp>
using ListenerBase = Catch::TestEventListenerBase;
using Catch::clara::Opt;
#endif

#include <iostream>

#include "tests/support/subjects.hpp"
#include "tests/support/totals.hpp"

namespace {

// The status that ctest and gpu-check read as "skipped".
constexpr int status_skipped = 77;

// A test case is the outermost section, and is entered once for each subject.
class TallyListener : public ListenerBase {
public:
    using ListenerBase::ListenerBase;

    void sectionStarting(const Catch::SectionInfo& /*section*/) override { ++depth_; }

    void sectionEnded(const Catch::SectionStats& section) override {
        if (--depth_ > 0) return;
        const bool passed = section.assertions.failed == 0;
        if (!passed && !lamina::test::current_subject().empty()) {
            std::cout << "The failure above was on " << lamina::test::current_subject() << ".\n";
        }
        lamina::test::end_run(section.sectionInfo.name, passed);
    }

private:
    int depth_ = 0;
};

#ifdef CATCH_CONFIG_RUNNER
// Catch2 v2 knows no skips, and its summary would count them as passes. After a skip, our table takes its place.
class ConsoleWithSkips : public Catch::ConsoleReporter {
public:
    using ConsoleReporter::ConsoleReporter;

    void testRunEnded(const Catch::TestRunStats& run) override {
        if (lamina::test::totals().skipped == 0) ConsoleReporter::testRunEnded(run);
    }
};
#endif

}  // namespace

CATCH_REGISTER_LISTENER(TallyListener)
#ifdef CATCH_CONFIG_RUNNER
CATCH_REGISTER_REPORTER("console-with-skips", ConsoleWithSkips)
#endif

int main(int argc, char** argv) try {
    Catch::Session session;
    std::vector<std::string> device_ids;
    auto& randomness = lamina::test::randomness();
    session.cli(session.cli() | Opt(device_ids, "id")["--device"]("test this device; may be repeated (default: all)") |
                Opt(randomness.rounds, "count")["--rounds"]("draw this many times as many random cases") |
                Opt(randomness.seed, "number")["--seed"]("the seed of the random cases"));
    if (const int status = session.applyCommandLine(argc, argv); status != 0) return status;
    // A filter that matches nothing is a mistake, not a pass.
    session.configData().warnings = static_cast<Catch::WarnAbout::What>(session.configData().warnings | 0x02);
    lamina::test::choose_devices(device_ids);

    const int status = session.run();
    lamina::test::print_tally(std::cout);
    lamina::test::log_skips();

    const lamina::test::Totals totals = lamina::test::totals();
    // Catch2 v3 has a status of its own for a run in which every test case was skipped on some subject.
#ifdef CATCH_CONFIG_RUNNER
    const bool is_only_skips = false;
#else
    const bool is_only_skips = status == 4 && totals.skipped > 0 && totals.failed == 0;
#endif
    if (status != 0 && !is_only_skips) return 1;
    return totals.is_all_skipped ? status_skipped : 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
