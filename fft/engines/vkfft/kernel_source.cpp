// Finds the parameter list and the stores in VkFFT's text, and adds to them.
#include "fft/engines/vkfft/kernel_source.hpp"

#include <algorithm>
#include <limits>
#include <string_view>

#include <lamina/errors.hpp>

#include "core/support/message.hpp"
#include "fft/engines/vkfft/tile_walk.cl.hpp"

namespace lamina::detail::vkfft {
namespace {

std::size_t position_of_text(std::string_view wanted, std::string_view text, std::size_t from) {
    const std::size_t position = text.find(wanted, from);
    if (position == std::string_view::npos) {
        fail<Unsupported>("VkFFT", "this version writes kernels in an unknown form, with no '", wanted,
                          "' where one is expected; build lamina with VkFFT 1.2.26 to 1.3.4");
    }
    return position;
}

constexpr std::string_view body_opening = ") {";

// Between the parentheses.
std::string_view parameters_of(const KernelSource& kernel) {
    const std::string_view text = kernel.text;
    const std::size_t begin = position_of_text("(", text, position_of_text(kernel.name, text, 0)) + 1;
    return text.substr(begin, position_of_text(body_opening, text, begin) - begin);
}

// Every store has the form `outputs[index] = value;`.
constexpr std::string_view store = "outputs[";

// In place, one work-item may store where another has loaded. 1.2.26 and 1.3.4 fence only local memory in between,
// which OpenCL counts as a data race. CUDA's barrier fences both.
std::string with_loads_fenced(std::string_view body) {
    constexpr std::string_view barrier = "barrier(CLK_LOCAL_MEM_FENCE";
    std::string result(body);
    if (const std::size_t at = body.rfind(barrier, body.find(store)); at != std::string_view::npos) {
        result.insert(at + barrier.size(), " | CLK_GLOBAL_MEM_FENCE");
    }
    return result;
}

std::string with_scaled_stores(std::string_view body) {
    std::string result;
    std::size_t copied = 0;
    for (std::size_t at = position_of_text(store, body, 0); at != std::string_view::npos;
         at = body.find(store, copied)) {
        const std::size_t value = position_of_text("=", body, at) + 1;
        const std::size_t end = position_of_text(";", body, value);
        result.append(body.substr(copied, value - copied)).append(" WALK_SCALED(");
        result.append(body.substr(value, end - value)).append(")");
        copied = end;
    }
    return result.append(body.substr(copied));
}

}  // namespace

TileWalk walk_over(const LoopNest& nest) {
    TileWalk walk{.input_offset = nest.input_shift, .output_offset = nest.output_shift};
    walk.periods.fill(std::numeric_limits<Index>::max());
    Index period = 1;
    Loop inner{0, 0, 0};
    for (std::size_t level = 0; level < nest.loops.size(); ++level) {
        const Loop& loop = nest.loops[nest.loops.size() - 1 - level];
        walk.periods.at(level) = period;
        // The loop within has run on past its end, which this step takes back.
        walk.input_steps[level] = loop.input_stride - inner.length * inner.input_stride;
        walk.output_steps[level] = loop.output_stride - inner.length * inner.output_stride;
        period *= loop.length;
        inner = loop;
    }
    return walk;
}

std::size_t parameter_count(const KernelSource& kernel) { return std::ranges::count(parameters_of(kernel), ',') + 1; }

std::string walking_program(const KernelSource& kernel, std::optional<Precision> scale) {
    const std::string_view text = kernel.text;
    const std::string_view parameters = parameters_of(kernel);
    const std::size_t parameters_end = parameters.data() + parameters.size() - text.data();
    const std::string body = with_loads_fenced(text.substr(parameters_end + body_opening.size()));

    std::string program(embedded::vkfft_tile_walk);
    program.append(text.substr(0, parameters_end)).append(", TileWalk walk");
    if (scale) program.append(*scale == Precision::f32 ? ", float walk_scale" : ", double walk_scale");
    program.append(body_opening).append("\nWALK_TO_TILE");
    return scale ? program.append(with_scaled_stores(body)) : program.append(body);
}

}  // namespace lamina::detail::vkfft
