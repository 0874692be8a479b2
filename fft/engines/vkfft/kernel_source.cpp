// Finds the parameter list and the stores in VkFFT's text, and adds to them.
#include "fft/engines/vkfft/kernel_source.hpp"

#include <algorithm>
#include <limits>
#include <string_view>

#include <lamina/errors.hpp>

#include "core/support/message.hpp"
#include "fft/engines/vkfft/formula_walk.cl.hpp"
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
constexpr std::string_view store_opening = "outputs[";

// In place, one work-item may store where another has loaded. 1.2.26 and 1.3.4 fence only local memory in between,
// which OpenCL counts as a data race. CUDA's barrier fences both.
std::string with_loads_fenced(std::string_view body) {
    constexpr std::string_view barrier = "barrier(CLK_LOCAL_MEM_FENCE";
    std::string result(body);
    if (const std::size_t at = body.rfind(barrier, body.find(store_opening)); at != std::string_view::npos) {
        result.insert(at + barrier.size(), " | CLK_GLOBAL_MEM_FENCE");
    }
    return result;
}

// Replaces each stretch of the body from `opening` to the next `closing` by what `rewrite` makes of the text between.
template <class Rewrite>
std::string rewritten(std::string_view body, std::string_view opening, std::string_view closing,
                      const Rewrite& rewrite) {
    std::string result;
    std::size_t copied = 0;
    for (std::size_t at = position_of_text(opening, body, 0); at != std::string_view::npos;
         at = body.find(opening, copied)) {
        const std::size_t begin = at + opening.size();
        const std::size_t end = position_of_text(closing, body, begin);
        result.append(body.substr(copied, at - copied)).append(rewrite(body.substr(begin, end - begin)));
        copied = end + closing.size();
    }
    return result.append(body.substr(copied));
}

// `statement` is that of a store, from its index on.
std::string extended_store(std::string_view statement, const Extensions& extensions) {
    const std::size_t value = position_of_text("=", statement, 0) + 1;
    const std::string_view index = statement.substr(0, position_of_text("]", statement, 0));
    const std::string scaled = message(extensions.scale ? " WALK_SCALED(" : " (", statement.substr(value), ")");
    std::string store = message(store_opening, statement.substr(0, value), scaled, ";");
    if (extensions.formulas.store) {
        if (statement.find_first_not_of(" \t", index.size() + 1) + 1 != value) {
            fail<Unsupported>("VkFFT", "this kernel stores a part of an element, which a formula cannot follow");
        }
        store = message("WALK_WRITE(", index, ",", scaled, ");");
    }
    return extensions.partial_periods ? message("{ if (WALK_STORES(", index, ")) ", store, " }") : store;
}

// The suffix of the macros of formula_walk.cl that suit the type of this parameter, such as `float2* inputs`.
std::string_view unit_of(std::string_view parameters, std::string_view pointer, const FormulaText& formula) {
    if (!formula.is_real) return "COMPLEX";
    const std::size_t last_of_type = parameters.find_last_not_of("* ", position_of_text(pointer, parameters, 0) - 1);
    return parameters.at(last_of_type) == '2' ? "PAIR" : "REAL";
}

// What comes between tile_walk.cl and VkFFT's text.
std::string formula_definitions(const FormulaTexts& formulas, std::string_view parameters) {
    if (!formulas.load && !formulas.store) return {};
    const char* real = formulas.precision == Precision::f32 ? "float" : "double";
    std::string text = message(formulas.prelude, "typedef ", real, " Real;\ntypedef ", real, "2 Complex;\n",
                               embedded::vkfft_formula_walk);
    if (const auto& load = formulas.load) {
        text += message(load->definitions, "#undef WALK_READ\n#define WALK_READ WALK_READ_",
                        unit_of(parameters, "inputs", *load), "\n");
    }
    if (const auto& store = formulas.store) {
        text +=
            message(store->definitions, "#define WALK_WRITE WALK_WRITE_", unit_of(parameters, "outputs", *store), "\n");
    }
    return text;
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
        // The kernel never resets the inner loop's counter, so each step of this loop also undoes a whole inner loop.
        walk.input_steps[level] = loop.input_stride - inner.length * inner.input_stride;
        walk.output_steps[level] = loop.output_stride - inner.length * inner.output_stride;
        period *= loop.length;
        inner = loop;
    }
    return walk;
}

std::size_t parameter_count(const KernelSource& kernel) { return std::ranges::count(parameters_of(kernel), ',') + 1; }

std::string walking_program(const Pass& pass, const Extensions& extensions) {
    const std::string_view text = pass.kernel.text;
    const std::string_view parameters = parameters_of(pass.kernel);
    const std::size_t parameters_end = parameters.data() + parameters.size() - text.data();

    std::string head = message("#define WALK_BLOCKS_X ", pass.launch.blocks.x, "U\n#define WALK_BLOCKS_Y ",
                               pass.launch.blocks.y, "U\n");
    std::string body =
        rewritten(with_loads_fenced(text.substr(parameters_end + body_opening.size())), store_opening, ";",
                  [&](std::string_view statement) { return extended_store(statement, extensions); });
    if (const auto& periods = extensions.partial_periods) {
        head += message("#define WALK_INPUT_PERIOD ", (*periods)[0], "UL\n#define WALK_OUTPUT_PERIOD ", (*periods)[1],
                        "UL\n");
        body = " WALK_FIND_PARTIAL" + rewritten(body, "inputs[", "]", [](std::string_view index) {
                   return message("WALK_LOAD(", index, ")");
               });
    } else if (extensions.formulas.load) {
        body =
            rewritten(body, "inputs[", "]", [](std::string_view index) { return message("WALK_READ(", index, ")"); });
    }
    const FormulaTexts& formulas = extensions.formulas;
    const char* scale = !extensions.scale                    ? ""
                        : extensions.scale == Precision::f32 ? ", float walk_scale"
                                                             : ", double walk_scale";
    return message(head, embedded::vkfft_tile_walk, formula_definitions(formulas, parameters),
                   text.substr(0, parameters_end), ", TileWalk walk", scale,
                   formulas.load ? formulas.load->parameters : "", formulas.store ? formulas.store->parameters : "",
                   body_opening, "\nWALK_TO_TILE", body);
}

}  // namespace lamina::detail::vkfft
