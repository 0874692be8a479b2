#!/usr/bin/env bash
# A case that lacks an ability is reported as skipped, never as passed. Usage: skips.sh CONFORMANCE_PROGRAM
set -euxo pipefail
suite=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export LAMINA_TEST_SKIP_LOG=$work/log
needs_kernels='a kernel gets dynamic shared memory'

status=0
"$suite" --device host "$needs_kernels" >"$work/alone" || status=$?
((status == 77))
grep -x 'In all: 0 passed, 0 failed, 1 skipped' "$work/alone"

"$suite" --device host "$needs_kernels,ranges follow*" >"$work/mixed"
grep -x 'In all: 1 passed, 0 failed, 1 skipped' "$work/mixed"
grep "skipped, for lack of kernels: $needs_kernels" "$work/mixed"
if grep 'All tests passed' "$work/alone" "$work/mixed"; then false; fi

"$suite" --device host 'ranges follow*' | grep 'All tests passed'

# What ctest prints after its own summary. Both runs skipped the one case.
cmake "-DLOG=$work/log" -P "$(dirname "$0")/../../cmake/ListSkips.cmake" | grep -P '^\t1 on host, for lack of kernels$'
