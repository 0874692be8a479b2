// Layouts on which a route's launches matter on a GPU, each with the most that it may take.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include <lamina/lamina.hpp>

namespace lamina::test {

struct RouteCase {
    std::string name;
    std::size_t most_launches;
    std::size_t output_bytes;
    // Plans on that engine and builds the kernels. Gives the explanation, and a function that makes one call.
    std::function<std::pair<fft::Explanation, std::function<void()>>(fft::Engine)> prepare;
};

// Each in both directions, with the default norm.
std::vector<RouteCase> route_cases(const Queue& queue);

}  // namespace lamina::test
