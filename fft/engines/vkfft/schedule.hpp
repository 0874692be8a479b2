// Turns a problem into tiles for VkFFT, or refuses it. Pure.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "fft/engines/vkfft/target.hpp"
#include "fft/engines/vkfft/tile.hpp"

namespace lamina::detail::vkfft {

// The most loops that one launch walks. tile_walk.cl has the same number.
inline constexpr std::size_t max_loops = 5;

enum class Place { input, output, scratch };

// One tile, repeated. Steps run in order.
struct Step {
    Tile tile;
    Place source = Place::input;
    Place target = Place::output;
    LoopNest repeats;  // its shifts lead from element (0, ..., 0) of each place to the first tile
    double scale = 1;
};

struct Schedule {
    std::vector<Step> steps;
    Index scratch_bytes = 0;  // at Place::scratch; VkFFT's own needs come on top
};

struct Refusal {
    std::string reason;
};

std::variant<Schedule, Refusal> schedule(const Problem& problem, const Target& target);

}  // namespace lamina::detail::vkfft
