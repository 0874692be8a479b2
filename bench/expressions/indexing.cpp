// Searching, indexing, binning and resampling beside plain loops.
#include "bench/support/comparison.hpp"
#include "bench/support/jobs.hpp"

namespace lamina::bench {
namespace {

enum class JobPeer { loop, copy };

bool compare_job(const std::string& work, JobPeer peer, double target, const std::function<Job(const Queue&)>& make) {
    const auto prepare = [=](const Device& device) -> std::optional<Contestants> {
        if (device.info().backend != Backend::host) return std::nullopt;
        const Queue queue(device);
        const Job job = make(queue);
        return Contestants{job.enqueue, peer == JobPeer::loop ? job.loop : job.copy};
    };
    return compare({"jobs/" + work, peer == JobPeer::loop ? "a plain loop" : "a plain copy", target, prepare});
}

const bool jobs_added = compare_job("argmax of 2^25 f32", JobPeer::copy, 1.2,
                                    [](const Queue& queue) { return argmax_job(queue, 1 << 25); }) &&
                        compare_job("take 2^22 f32 from 2^12", JobPeer::loop, 1,
                                    [](const Queue& queue) { return take_job(queue, 1 << 22, 1 << 12); }) &&
                        compare_job("take 2^22 f32 from 2^22", JobPeer::loop, 1,
                                    [](const Queue& queue) { return take_job(queue, 1 << 22, 1 << 22); }) &&
                        compare_job("scatter_add 2^22 f32 into 2^12", JobPeer::loop, 1,
                                    [](const Queue& queue) { return scatter_job(queue, 1 << 22, 1 << 12); }) &&
                        compare_job("scatter_add 2^22 f32 into 2^22", JobPeer::loop, 1,
                                    [](const Queue& queue) { return scatter_job(queue, 1 << 22, 1 << 22); }) &&
                        compare_job("radial bins of 1024 x 1024", JobPeer::loop, 1,
                                    [](const Queue& queue) { return radial_bins_job(queue, 1024); }) &&
                        compare_job("polyphase resampling by 147/160, 24 taps", JobPeer::loop, 1.5,
                                    [](const Queue& queue) { return resampling_job(queue, 3000); });

}  // namespace
}  // namespace lamina::bench
