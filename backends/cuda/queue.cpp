// Puts copies, fills, host functions and events on a stream.
#include "backends/cuda/queue.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <vector>

#include "backends/cuda/memory.hpp"

namespace lamina::backend::cuda {
namespace {

CUdeviceptr address_of(const std::byte* on_host) { return reinterpret_cast<CUdeviceptr>(on_host); }

// Unlike a thread's id, it is never given to a later thread.
std::uint64_t this_thread_number() {
    static std::atomic<std::uint64_t> threads = 0;
    thread_local const std::uint64_t number = ++threads;
    return number;
}

template <class Word>
Word word_of(std::span<const std::byte> pattern) {
    Word word = 0;
    std::memcpy(&word, pattern.data(), sizeof word);
    return word;
}

void CUDA_CB run_and_delete(void* function) {
    const std::unique_ptr<std::function<void()>> owned(static_cast<std::function<void()>*>(function));
    (*owned)();
}

}  // namespace

Event::Event(CUcontext context, CUstream stream, Timing timing) : event_(context) {
    driver().cuEventCreate(event_.receiver(), timing == Timing::on ? CU_EVENT_DEFAULT : CU_EVENT_DISABLE_TIMING);
    driver().cuEventRecord(event_.get(), stream);
}

bool Event::done() const {
    const ContextGuard guard(event_.context());
    const CUresult result = driver().cuEventQuery.unchecked(native());
    if (result == CUDA_ERROR_NOT_READY) return false;
    driver().cuEventQuery.check(result);
    return true;
}

void Event::wait() const {
    const ContextGuard guard(event_.context());
    driver().cuEventSynchronize(native());
}

std::chrono::duration<double> Event::since(const backend::Event& start) const {
    const ContextGuard guard(event_.context());
    float milliseconds = 0;
    driver().elapsed_time(&milliseconds, static_cast<const Event&>(start).native(), native());
    return std::chrono::duration<double, std::milli>(milliseconds);
}

Queue::Queue(CUcontext context) : owned_(context) {
    const ContextGuard guard(context);
    driver().cuStreamCreate(owned_.receiver(), CU_STREAM_NON_BLOCKING);
    stream_ = owned_.get();
}

Queue::Queue(CUcontext context, CUstream stream)
    : owned_(context), stream_(stream != nullptr ? stream : CU_STREAM_LEGACY), adopting_thread_(this_thread_number()) {}

CUstream Queue::native() const {
    // No other thread can name a thread's own default stream. The legacy stream is ordered with it both ways, so
    // they use that, and the queue stays in order.
    const bool is_anothers = stream_ == CU_STREAM_PER_THREAD && this_thread_number() != adopting_thread_;
    return is_anothers ? CU_STREAM_LEGACY : stream_;
}

std::unique_ptr<backend::Event> Queue::record(Timing timing) {
    const ContextGuard guard(context());
    return std::make_unique<Event>(context(), native(), timing);
}

void Queue::wait(const backend::Event& event) {
    // A stream can wait for an event of any CUDA device.
    const auto* of_cuda = dynamic_cast<const Event*>(&event);
    if (of_cuda == nullptr) return event.wait();
    const ContextGuard guard(context());
    driver().cuStreamWaitEvent(native(), of_cuda->native(), CU_EVENT_WAIT_DEFAULT);
}

void Queue::finish() {
    const ContextGuard guard(context());
    driver().cuStreamSynchronize(native());
}

void Queue::write(std::span<const std::byte> source, Region target) {
    if (try_copy(address_of(source.data()), unified_address(target), target.size)) return;
    finish();  // earlier work may still write to the registered part
    const std::vector pageable(source.begin(), source.end());
    copy_bytes(address_of(pageable.data()), unified_address(target), target.size);
    finish();
}

void Queue::read(Region source, std::span<std::byte> target) {
    if (try_copy(unified_address(source), address_of(target.data()), source.size)) return;
    std::vector<std::byte> pageable(source.size);
    copy_bytes(unified_address(source), address_of(pageable.data()), source.size);
    finish();
    std::ranges::copy(pageable, target.begin());
}

void Queue::copy(Region source, Region target) {
    copy_bytes(unified_address(source), unified_address(target), source.size);
}

void Queue::copy_bytes(CUdeviceptr source, CUdeviceptr target, std::size_t bytes) {
    if (!try_copy(source, target, bytes)) driver().cuMemcpyAsync.check(CUDA_ERROR_INVALID_VALUE);
}

// Every system that CUDA 12 runs on has unified addresses, from which the driver tells where each side is.
bool Queue::try_copy(CUdeviceptr source, CUdeviceptr target, std::size_t bytes) {
    const ContextGuard guard(context());
    const CUresult result = driver().cuMemcpyAsync.unchecked(target, source, bytes, native());
    if (result != CUDA_ERROR_INVALID_VALUE) driver().cuMemcpyAsync.check(result);
    return result == CUDA_SUCCESS;
}

void Queue::fill(Region target, std::span<const std::byte> pattern) {
    const ContextGuard guard(context());
    const CUdeviceptr address = device_address(target);
    const std::size_t count = target.size / pattern.size();
    if (pattern.size() == 1) {
        driver().cuMemsetD8Async(address, word_of<std::uint8_t>(pattern), count, native());
    } else if (pattern.size() == 2) {
        driver().cuMemsetD16Async(address, word_of<std::uint16_t>(pattern), count, native());
    } else {
        driver().cuMemsetD32Async(address, word_of<std::uint32_t>(pattern), count, native());
    }
}

void Queue::call(std::function<void()> function) {
    const ContextGuard guard(context());
    auto owned = std::make_unique<std::function<void()>>(std::move(function));
    driver().cuLaunchHostFunc(native(), run_and_delete, owned.get());
    static_cast<void>(owned.release());  // NOLINT(bugprone-unused-return-value): run_and_delete has it now
}

}  // namespace lamina::backend::cuda
