// For a build that generates no machine code: one for another processor than x86-64, or without Xbyak.
#include "expressions/host/machine_code.hpp"

namespace lamina::detail::expressions {

std::shared_ptr<const MachineCode> machine_code_for(const Pass& /*pass*/, const BlockProgram& /*blocks*/) {
    return nullptr;
}

}  // namespace lamina::detail::expressions
