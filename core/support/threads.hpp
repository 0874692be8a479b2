// The one place where the library starts CPU threads.
#pragma once

#include <lamina/detail/function_ref.hpp>
#include <lamina/dims.hpp>

namespace lamina::detail {

// The most workers that one operation should use.
int thread_count();

// Calls `work` once for each worker number in [0, workers), and returns when all have. They run at once if threads can
// be had, and else in turn, so they must not wait for each other. Worker 0 is first, on the calling thread, and all
// have that thread's floating-point modes. `work` neither throws nor calls this function.
void run_in_parallel(int workers, FunctionRef<void(int worker)> work);

// Covers [0, count) with one run for each worker, using no more workers than have `grain` items to do.
void parallel_for(Index count, Index grain, FunctionRef<void(Index begin, Index end)> work);

}  // namespace lamina::detail
