"""Reports skipped tests as the C++ suite does: in its log, and with status 77 if nothing ran."""

import os

import pytest

pytest.register_assert_rewrite("support")


def pytest_sessionfinish(session, exitstatus):
    outcomes = session.config.pluginmanager.get_plugin("terminalreporter").stats
    skipped = outcomes.get("skipped", [])
    if path := os.environ.get("LAMINA_TEST_SKIP_LOG"):
        with open(path, "a") as log:
            for report in skipped:
                print(f"python, {report.longrepr[2].removeprefix('Skipped: ')}: {report.nodeid}", file=log)
    if exitstatus == pytest.ExitCode.OK and skipped and "passed" not in outcomes:
        session.exitstatus = 77
