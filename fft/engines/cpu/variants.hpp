// The plans that Options::measure times for one problem. Each but the first leans towards one way of doing the work.
#pragma once

#include <array>
#include <string_view>

namespace lamina::detail::cpu {

enum class Variant { estimated, sweeps, rows, opened_rows, split_rows, four_steps, one_thread };

inline constexpr std::array<std::string_view, 7> variant_names{
    "as estimated", "by sweeps", "by rows", "by opened rows", "by split rows", "by four steps", "on one thread"};

}  // namespace lamina::detail::cpu
