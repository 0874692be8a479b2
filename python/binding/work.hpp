// A checked call that waits for its arrays.
#pragma once

#include <functional>

#include <lamina/queue.hpp>

#include "python/binding/view.hpp"

namespace lamina::python {

struct Work {
    std::function<void(const Queue& queue, const View& in, const View& out)> operation;
    int workers = 0;  // the most threads, or 0 for lamina's default
};

}  // namespace lamina::python
