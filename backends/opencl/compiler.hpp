// Building programs with the driver's compiler.
#pragma once

#include "backends/opencl/context.hpp"
#include "core/device/abilities/compiler.hpp"

namespace lamina::backend::opencl {

class OpenclCompiler final : public Compiler {
public:
    explicit OpenclCompiler(Context& context) : context_(context) {}

    std::string_view prelude() const override;
    std::string identity() const override;
    LaunchLimits limits() const override;

    std::unique_ptr<Program> compile(const std::string& source) override;
    std::unique_ptr<Program> load(std::span<const std::byte> binary) override;

private:
    std::unique_ptr<Program> build(cl::Program program);

    Context& context_;
};

}  // namespace lamina::backend::opencl
