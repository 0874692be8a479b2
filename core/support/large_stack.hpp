// Lending a large stack to other people's code. Compilers and kernel generators need more than a small thread has.
#pragma once

#include <optional>
#include <type_traits>

#include <lamina/detail/function_ref.hpp>

namespace lamina::detail {

// Calls `work` on this thread: as it is if the stack has megabytes left, and else on one that is mapped for the call.
// Such code also expects the default floating-point modes, and gets them.
void run_on_large_stack(FunctionRef<void()> work);

template <class Make>
auto made_on_large_stack(const Make& make) {
    std::optional<std::invoke_result_t<Make>> result;
    run_on_large_stack([&] { result.emplace(make()); });
    return *std::move(result);
}

}  // namespace lamina::detail
