// Searching, indexing, binning and resampling on a device, beside a plain copy of each job's largest array.
#include "bench/gpu/sizes.hpp"
#include "bench/support/device_comparison.hpp"
#include "bench/support/jobs.hpp"

namespace lamina::bench {
namespace {

// `make` takes the first extent of the shape that the device is given.
bool add_job(const std::string& work, std::optional<double> target, const Sizes& sizes,
             const std::function<Job(const Queue&, Index)>& make) {
    return compare_on_device(
        {"gpu/more/" + work, target, [=](const Device& device) {
             const Queue queue(device);
             const Job job = make(queue, shape_for(device, sizes, sizeof(float))[0]);
             return DeviceContestants{queue, job.shape, {"lamina", job.enqueue}, {{"a plain copy", job.copy}}};
         }});
}

const Sizes long_row{{1 << 26}, {1 << 14}};

const bool device_jobs_added =
    add_job("f32 argmax", 1.2, long_row, argmax_job) &&
    add_job("f32 take from 2^12", {}, long_row,
            [](const Queue& queue, Index count) { return take_job(queue, count, 1 << 12); }) &&
    add_job("f32 scatter_add into 2^12", {}, long_row,
            [](const Queue& queue, Index count) { return scatter_job(queue, count, 1 << 12); }) &&
    add_job("f32 radial bins", {}, {{1024, 1024}, {64, 64}}, radial_bins_job) &&
    add_job("f32 polyphase resampling by 147/160", {}, {{1 << 18, 160}, {16, 160}}, resampling_job);

}  // namespace
}  // namespace lamina::bench
