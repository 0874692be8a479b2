// Describing and launching a kernel.
#include "backends/opencl/kernel.hpp"

#include <algorithm>
#include <array>

#include <lamina/errors.hpp>

#include "backends/opencl/memory.hpp"
#include "backends/opencl/queue.hpp"
#include "core/support/message.hpp"

namespace lamina::backend::opencl {
namespace {

// OpenCL gives a parameter's type by name only, and PoCL's clSetKernelArg takes a struct of any size.
Parameter value_parameter(std::string_view name) {
    static constexpr std::pair<std::string_view, std::size_t> integers[] = {
        {"char", 1},       {"uchar", 1},       {"short", 2},      {"ushort", 2},     {"int", 4},
        {"uint", 4},       {"long", 8},        {"ulong", 8},      {"lamina_i8", 1},  {"lamina_u8", 1},
        {"lamina_i16", 2}, {"lamina_u16", 2},  {"lamina_i32", 4}, {"lamina_u32", 4}, {"lamina_i64", 8},
        {"lamina_u64", 8}, {"lamina_index", 8}};
    static constexpr std::pair<std::string_view, std::size_t> records[] = {
        {"float2", 8}, {"double2", 16}, {"float4", 16}, {"lamina_c64", 8}, {"lamina_c128", 16}, {"lamina_layout", 120}};
    if (name == "float" || name == "double") return {false, name == "float" ? 4 : 8, true};
    for (const auto& [type, bytes] : integers) {
        if (type == name) return {false, bytes, false};
    }
    for (const auto& [type, bytes] : records) {
        if (type == name) return {false, bytes};
    }
    return {false, std::nullopt, std::nullopt, std::string(name)};
}

template <cl_kernel_work_group_info name>
auto query_group(const cl::Kernel& kernel, const cl::Device& device) {
    cl_int status = CL_SUCCESS;
    const auto value = kernel.getWorkGroupInfo<name>(device, &status);
    check(status, "clGetKernelWorkGroupInfo");
    return value;
}

// Before any argument is set, since the figure for local memory counts those too.
KernelAttributes attributes_of(const cl::Kernel& kernel, const cl::Device& device) {
    const std::size_t shared = query_group<CL_KERNEL_LOCAL_MEM_SIZE>(kernel, device);
    const std::size_t available = query<CL_DEVICE_LOCAL_MEM_SIZE>(device);
    return {static_cast<Index>(query_group<CL_KERNEL_WORK_GROUP_SIZE>(kernel, device)),
            static_cast<Index>(query_group<CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE>(kernel, device)), shared,
            available - std::min(available, shared), query_group<CL_KERNEL_PRIVATE_MEM_SIZE>(kernel, device)};
}

class OpenclKernel final : public Kernel {
public:
    OpenclKernel(const Context& context, cl::Kernel kernel, FirstLaunch& first_launch)
        : context_(context),
          first_launch_(first_launch),
          kernel_(std::move(kernel)),
          attributes_(attributes_of(kernel_, context.device())),
          parameter_count_(query<CL_KERNEL_NUM_ARGS>(kernel_, "clGetKernelInfo")) {}

    KernelAttributes attributes() const override { return attributes_; }

    std::optional<std::vector<Parameter>> parameters() const override {
        std::vector<Parameter> list;
        for (cl_uint at = 0; at < parameter_count_; ++at) {
            cl_kernel_arg_address_qualifier space = 0;
            std::string type;
            const cl_int status = kernel_.getArgInfo(at, CL_KERNEL_ARG_ADDRESS_QUALIFIER, &space);
            if (status == CL_KERNEL_ARG_INFO_NOT_AVAILABLE) return std::nullopt;
            check(status, "clGetKernelArgInfo");
            check(kernel_.getArgInfo(at, CL_KERNEL_ARG_TYPE_NAME, &type), "clGetKernelArgInfo");
            if (space == CL_KERNEL_ARG_ADDRESS_LOCAL && at + 1 == parameter_count_) break;
            list.push_back(space == CL_KERNEL_ARG_ADDRESS_PRIVATE ? value_parameter(type)
                                                                  : Parameter{true, std::nullopt});
        }
        return list;
    }

    Index suggested_block_size(std::size_t /*shared_bytes*/) const override {
        const Index most = std::min<Index>(256, attributes_.max_threads_per_block);
        return most > attributes_.warp_size ? most - most % std::max<Index>(attributes_.warp_size, 1) : most;
    }

    void launch(Queue& queue, const Launch& launch, std::span<const Argument> arguments) override {
        // One more parameter than arguments is the one for dynamic shared memory.
        const auto given = static_cast<cl_uint>(arguments.size());
        if (given != parameter_count_ && given + 1 != parameter_count_) {
            detail::fail<InvalidArgument>("Kernel::launch", "the kernel has ", parameter_count_, " parameters, not ",
                                          given);
        }
        const auto threads = sizes_of(launch.threads);
        auto total = sizes_of(launch.blocks);
        for (std::size_t axis = 0; axis < total.size(); ++axis) total[axis] *= threads[axis];

        std::vector<SubBuffer> sub_buffers;  // the command keeps them alive once it is enqueued
        const std::lock_guard lock(mutex_);
        for (cl_uint at = 0; at < given; ++at) {
            if (const auto* region = std::get_if<Region>(&arguments[at])) {
                cl_mem buffer = handle_for(*region, arguments, sub_buffers);
                set_argument(at, sizeof(cl_mem), &buffer);
            } else {
                const auto bytes = std::get<std::span<const std::byte>>(arguments[at]);
                set_argument(at, bytes.size(), bytes.data());
            }
        }
        if (given < parameter_count_) set_argument(given, std::max<std::size_t>(launch.shared_bytes, 16), nullptr);
        cl::Event event;
        check(clEnqueueNDRangeKernel(native_of(queue)(), kernel_(), 3, nullptr, total.data(), threads.data(), 0,
                                     nullptr, first_launch_.is_wanted ? &event() : nullptr),
              "clEnqueueNDRangeKernel");
        if (event() == nullptr || !first_launch_.is_wanted.exchange(false)) return;
        const std::lock_guard noting(first_launch_.mutex);
        first_launch_.event = std::move(event);
    }

private:
    struct SubBuffer {
        Region region;
        cl::Buffer buffer;
    };

    static std::array<std::size_t, 3> sizes_of(const Size3& size) {
        return {static_cast<std::size_t>(size.x), static_cast<std::size_t>(size.y), static_cast<std::size_t>(size.z)};
    }

    // Regions that start together share one sub-buffer, and a parent is not used beside its child: both are undefined.
    cl_mem handle_for(Region region, std::span<const Argument> arguments, std::vector<SubBuffer>& made) const {
        if (region.memory == nullptr) return nullptr;
        bool needs_sub_buffer = false;
        for (const Argument& argument : arguments) {
            const auto* other = std::get_if<Region>(&argument);
            if (other == nullptr || other->memory != region.memory) continue;
            if (other->offset == region.offset) region.size = std::max(region.size, other->size);
            needs_sub_buffer = needs_sub_buffer || other->offset != 0;
        }
        if (!needs_sub_buffer) return buffer_of(region)();
        for (const SubBuffer& known : made) {
            if (known.region == region) return known.buffer();
        }
        made.push_back({region, make_sub_buffer("Kernel::launch", context_, region)});
        return made.back().buffer();
    }

    void set_argument(cl_uint position, std::size_t bytes, const void* value) {
        const cl_int status = clSetKernelArg(kernel_(), position, bytes, value);
        if (status == CL_INVALID_ARG_SIZE || status == CL_INVALID_ARG_VALUE) {
            detail::fail<InvalidArgument>("Kernel::launch", "parameter ", position, " does not take a value of ", bytes,
                                          " bytes: ", status_name(status));
        }
        check(status, "clSetKernelArg");
    }

    const Context& context_;
    FirstLaunch& first_launch_;
    cl::Kernel kernel_;
    KernelAttributes attributes_;
    cl_uint parameter_count_;
    std::mutex mutex_;  // arguments are state of the kernel until it is enqueued
};

}  // namespace

std::unique_ptr<Kernel> make_kernel(const Context& context, cl::Kernel kernel, FirstLaunch& first_launch) {
    return std::make_unique<OpenclKernel>(context, std::move(kernel), first_launch);
}

}  // namespace lamina::backend::opencl
