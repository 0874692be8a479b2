// Searching, indexing, binning and resampling, each as lamina does it and as a plain loop on the host does.
#pragma once

#include <functional>

#include <lamina/lamina.hpp>

namespace lamina::bench {

// Making one checks that the two agree.
struct Job {
    Shape shape;
    std::function<void()> enqueue;  // does not wait
    std::function<void()> loop;     // on the host's copy of the data, in one thread
    std::function<void()> copy;     // enqueues a plain copy of the job's largest array
};

Job argmax_job(const Queue& queue, Index count);
Job take_job(const Queue& queue, Index count, Index extent);
Job scatter_job(const Queue& queue, Index count, Index extent);
Job radial_bins_job(const Queue& queue, Index side);
// From 160 samples to 147, `blocks` times over.
Job resampling_job(const Queue& queue, Index blocks);

}  // namespace lamina::bench
