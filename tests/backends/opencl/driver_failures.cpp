// Every call to the OpenCL driver that a typical job makes, failed in its turn.
#include "tests/support/fft/oracle.hpp"
#include "tests/support/opencl_layer/faults.hpp"
#include "tests/support/subjects.hpp"

namespace lamina::test {
namespace {

using opencl_layer::live_references;

// Two queues, a slice, a staged input, and a prime length, which has tables that a kernel fills.
class Job {
public:
    explicit Job(fft::Engine engine) : engine_(engine), pool_(device_) {}

    fft::Plan<float> make_plan() const { return {device_, {4, 17}, {.axes = {1}, .engine = engine_}}; }

    void run(const fft::Plan<float>& plan) const {
        const Queue producer(device_);
        const Queue consumer(device_);
        const Array<float> fields(pool_, {3, 4, 34});
        const Array<std::complex<float>> spectrum(pool_, plan.spectrum_shape());
        const auto stepped = fields(1, all, Range{.step = 2});
        fill(producer, fields, 0);
        upload(producer, signal_, stepped);
        consumer.wait(producer.record());
        plan.forward(consumer, stepped, spectrum);
        check_close(to_vector(consumer, spectrum), reference_forward(signal_, {4, 17}, {.axes = {1}}), 17);
        consumer.finish();
    }

    // Gives the name of the call that failed, if the job made that many.
    std::string run_failing(const fft::Plan<float>& plan, long nth, const char* function = nullptr) const {
        std::string error;
        opencl_layer::fail_call(nth, function);
        try {
            run(plan);
        } catch (const BackendError& failure) {
            error = failure.what();
        } catch (const OutOfMemory& failure) {
            error = failure.what();
        }
        std::string call = opencl_layer::stop_failing();
        // A job that gets round the failure has checked its answer.
        if (!error.empty()) check_mentions(error, {call, "CL_OUT_OF_RESOURCES"});
        CHECK(pool_.stats().used_bytes == 0);
        return call;
    }

    // Of everything that is only kept for speed, this leaves the programs.
    void release_caches() const {
        fft::clear_plan_cache();
        pool_.trim();
        device_.pool().trim();
    }

private:
    Device device_ = Device::open("opencl");
    fft::Engine engine_;
    Pool pool_;
    std::vector<float> signal_ = random_values<float>(4 * 17);
};

}  // namespace

// First, while nothing is compiled: a kernel that has been built is kept, and takes these calls out of the job.
TEST_CASE("a failure in building any kernel is a clean error, and leaks nothing") {
    const Job job(fft::Engine::vkfft);
    const auto plan = job.make_plan();
    long kernels = 0;
    do {
        for (const char* function : {"clCreateProgramWithSource", "clBuildProgram", "clCreateKernel",
                                     "clGetKernelWorkGroupInfo", "clGetKernelInfo"}) {
            CAPTURE(kernels, function);
            CHECK(job.run_failing(plan, 1, function) == function);
            job.release_caches();
            auto references = live_references();
            CHECK(references["kernels"] == kernels);
            CHECK(references["programs"] <= kernels + 1);
            CHECK(references["buffers"] + references["events"] == 0);
        }
        ++kernels;
    } while (!job.run_failing(plan, 2, "clCreateKernel").empty());
    CHECK(kernels >= 2);
    CHECK(live_references()["programs"] == kernels);
}

TEST_CASE("after a failure of any call, nothing has leaked, and the pool and the plan still work") {
    for (const fft::Engine engine : fft::engines(Device::open("opencl"))) {
        const Job job(engine);
        job.run(job.make_plan());
        job.release_caches();
        const auto expected = live_references();

        long nth = 0;
        for (std::string call = "none yet"; !call.empty();) {
            {
                const auto plan = job.make_plan();
                call = job.run_failing(plan, ++nth);
                CAPTURE(nth, call);
                job.run(plan);
            }
            job.release_caches();
            CAPTURE(nth, call);
            REQUIRE(live_references() == expected);
        }
        CHECK(nth > 20);
    }
}

}  // namespace lamina::test
