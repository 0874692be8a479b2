// For a build that generates no machine code: one for another processor than x86-64, or without Xbyak.
#include "expressions/host/machine_code.hpp"

namespace lamina::detail::expressions {

TileLoop machine_code_for(const Pass& /*pass*/, const Schedule& /*schedule*/) { return nullptr; }

}  // namespace lamina::detail::expressions
