// A plan that has run a call takes a shorter way when the call comes again, and must still tell every other call apart.
#include <future>

#include "tests/support/fft/rig.hpp"

namespace lamina::test {
namespace {

constexpr Index repeated_length = 16;

// Runs the call twice on new values, and checks each result and that no other byte changed.
void check_twice(const Queue& queue, const fft::Plan<c64>& plan, Guarded& memory, const Array<c64>& input,
                 const Array<c64>& output) {
    for (const unsigned seed : {1, 2}) {
        const auto values = random_values<c64>(input.size(), seed);
        memory.set(input, values);
        plan.forward(queue, input, output);
        check_close(memory.take(output), reference_forward(values, input.shape()), input.size());
    }
}

}  // namespace

TEST_CASE("a warm plan refuses what a new one does") {
    const auto subject = each_engine();
    const Queue& queue = subject.queue;
    const auto plan = subject.plan<c64>({repeated_length});
    Guarded memory(queue, 1024);
    const auto in = memory.array<c64>({repeated_length});
    const auto out = memory.array<c64>({repeated_length}, {}, 512);
    check_twice(queue, plan, memory, in, out);

    CHECK_REFUSES(plan.forward(queue, in[Range{1}], out), InvalidArgument, "input has shape (15)");
    CHECK_REFUSES(plan.forward(queue, in, out[Range{1}]), InvalidArgument, "output has shape (15)");
    CHECK_REFUSES(plan.forward(queue, in, out.reshape({repeated_length, 1})), InvalidArgument, "(16, 1)");
    CHECK_REFUSES(plan.forward(queue, in, memory.array<c64>({repeated_length}, {0}, 512)), InvalidArgument, "overlap");
    CHECK_REFUSES(plan.forward(Queue{}, in, out), InvalidArgument, "Queue", "empty");

    // A handle that was moved from still has its layout.
    auto moved = out;
    const auto taker = std::move(moved);
    // NOLINTBEGIN(bugprone-use-after-move)
    CHECK_REFUSES(plan.forward(queue, moved, out), InvalidArgument, "input", "empty");
    CHECK_REFUSES(plan.forward(queue, in, moved), InvalidArgument, "output", "empty");
    // NOLINTEND(bugprone-use-after-move)

    for (const Device& other : Device::all()) {
        if (other == subject.device) continue;
        const Array<c64> there(other, {repeated_length});
        CHECK_REFUSES(plan.forward(Queue(other), in, out), InvalidArgument, "queue", other.info().id);
        CHECK_REFUSES(plan.forward(queue, there, out), InvalidArgument, "input", other.info().id);
        CHECK_REFUSES(plan.forward(queue, in, there), InvalidArgument, "output", other.info().id);
    }
    memory.check_unchanged();
}

TEST_CASE("a warm plan writes to no const memory") {
    const Device device = each_device();
    SKIP_UNLESS(device.info().backend == Backend::host, "wrapping const memory");
    const Queue queue(device);
    const std::vector<c64> constants(repeated_length, 1);
    const Array<c64> wrapped(wrap_host(constants.data(), sizeof(c64) * repeated_length), {repeated_length});
    const auto in = zeros<c64>(queue, {repeated_length});
    const auto out = zeros<c64>(queue, {repeated_length});
    const fft::Plan<c64> keeping(device, {repeated_length});
    const fft::Plan<c64> overwriting(device, {repeated_length}, {.overwrite_input = true});
    keeping.forward(queue, in, out);
    overwriting.forward(queue, in, out);

    CHECK_REFUSES(keeping.forward(queue, in, wrapped), InvalidArgument, "const memory");
    CHECK_REFUSES(overwriting.forward(queue, wrapped, out), InvalidArgument, "const memory");
    keeping.forward(queue, wrapped, out);
    CHECK(to_vector(queue, out)[0] == c64(repeated_length));
    CHECK(constants == std::vector<c64>(repeated_length, 1));
}

TEST_CASE("a warm plan is right at every distance, alignment and step") {
    const auto subject = each_engine();
    SKIP_UNLESS(!subject.compiles_kernels(), "an engine that builds a new layout at once");
    // Two axes take two passes, so a wrong guess at the overlap would spoil the result.
    const auto plan = subject.plan<c64>({4, 4});
    Guarded memory(subject.queue, 4096);
    for (const Index step : {8, 16, -8}) {
        const auto at = [&](Index offset) { return memory.array<c64>({4, 4}, {4 * step, step}, offset); };
        for (const Index start : {1024, 1028}) {
            for (const Index distance : {512, 0, 8, -8, 4, 24, 120, 128, -120, -128, 248, 256, -516, 0, 16}) {
                INFO("step " << step << ", start " << start << ", distance " << distance);
                check_twice(subject.queue, plan, memory, at(start), at(start + distance));
            }
        }
    }
}

TEST_CASE("threads that start together on one plan and one queue each get their own result", "[threads]") {
    const Device device = each_device();
    SKIP_UNLESS(device.info().backend == Backend::host, "a queue that runs work at once");
    constexpr Index length = 4096;  // too long for scratch on the stack
    const Queue queue(device);
    const fft::Plan<c128> plan(device, {length});
    const auto worst_error_of = [&](unsigned thread) {
        const auto values = random_values<c128>(length, thread);
        const auto u = Array<c128>(device, {2 * length})[Range{0, length * (1 + thread % 2), 1 + thread % 2}];
        upload(queue, std::span(values), u);
        for (int round = 0; round < 50; ++round) {
            plan.forward(queue, u, u);
            assign(queue, u, u * -1.0);
            plan.inverse(queue, u, u);
        }
        return relative_error(to_vector(queue, u), values);
    };
    std::array<std::future<double>, 4> errors;
    for (unsigned thread = 0; thread < errors.size(); ++thread)
        errors[thread] = std::async(std::launch::async, worst_error_of, thread);
    for (auto& error : errors) CHECK(error.get() <= 100 * error_bound<c128>(length));
}

}  // namespace lamina::test
