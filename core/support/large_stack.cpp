// Switches stacks within one thread. A second thread could not load a driver while this one is inside dlopen.
#include "core/support/large_stack.hpp"

#include <pthread.h>
#include <sys/mman.h>
#include <ucontext.h>

#include <cstdint>
#include <exception>
#include <memory>
#include <new>
#include <utility>

#include "core/support/arithmetic.hpp"
#include "core/support/floating_point.hpp"

namespace lamina::detail {
namespace {

constexpr std::size_t enough_stack_bytes = 4 * mebibyte;
constexpr std::size_t lent_stack_bytes = 8 * mebibyte;  // what clang asks for
constexpr std::size_t stack_guard_bytes = mebibyte;

// None on a stack that is not the thread's own, such as a coroutine's.
std::size_t stack_bytes_left() {
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) return 0;
    void* lowest = nullptr;
    std::size_t size = 0;
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
    const std::size_t left =
        reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) - reinterpret_cast<std::uintptr_t>(lowest);
    return left <= size ? left : 0;
}

struct UnmapStack {
    void operator()(std::byte* mapping) const noexcept { munmap(mapping, stack_guard_bytes + lent_stack_bytes); }
};

struct LentCall {
    FunctionRef<void()> work;
    std::exception_ptr error = nullptr;
    ucontext_t caller = {};
    ucontext_t callee = {};
};

// makecontext can pass no pointer.
thread_local LentCall* lent_call = nullptr;

void run_lent_call() {
    try {
        lent_call->work();
    } catch (...) {
        lent_call->error = std::current_exception();
    }
}

}  // namespace

void run_on_large_stack(FunctionRef<void()> work) {
    const DefaultFloatingPoint modes;
    if (lent_call != nullptr || stack_bytes_left() >= enough_stack_bytes) return work();

    const auto call = std::make_unique<LentCall>(LentCall{work});
    void* address = mmap(nullptr, stack_guard_bytes + lent_stack_bytes, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (address == MAP_FAILED) throw std::bad_alloc();
    const std::unique_ptr<std::byte, UnmapStack> mapping(static_cast<std::byte*>(address));
    mprotect(address, stack_guard_bytes, PROT_NONE);

    getcontext(&call->callee);
    call->callee.uc_stack = {.ss_sp = mapping.get() + stack_guard_bytes, .ss_flags = 0, .ss_size = lent_stack_bytes};
    call->callee.uc_link = &call->caller;
    makecontext(&call->callee, run_lent_call, 0);
    lent_call = call.get();
    swapcontext(&call->caller, &call->callee);
    lent_call = nullptr;
    if (call->error) std::rethrow_exception(call->error);
}

}  // namespace lamina::detail
