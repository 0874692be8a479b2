// Khronos's C++ bindings as this backend uses them, and the one place where their results are checked.
#pragma once

// Later calls than 1.2's are made only on devices that say they have them.
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_TARGET_OPENCL_VERSION 300

#include <CL/opencl.h>

#include <string>
#include <string_view>

#include "core/device/registry.hpp"

namespace lamina::backend::opencl {

// A forked child leaves its parent's handles alone.
template <class Handle>
cl_int release_unless_inherited(cl_int(CL_API_CALL* release)(Handle), Handle handle) noexcept {
    return detail::driver_is_inherited(Backend::opencl) ? CL_SUCCESS : release(handle);
}

}  // namespace lamina::backend::opencl

// The bindings are inline functions whose bodies depend on macros. Under their own name the linker could mix our
// copies with those of a program that sets, say, CL_HPP_ENABLE_EXCEPTIONS.
#define cl lamina_cl
// Their destructors release through the function above.
#define clReleaseCommandQueue(handle) lamina::backend::opencl::release_unless_inherited(clReleaseCommandQueue, handle)
#define clReleaseContext(handle) lamina::backend::opencl::release_unless_inherited(clReleaseContext, handle)
#define clReleaseDevice(handle) lamina::backend::opencl::release_unless_inherited(clReleaseDevice, handle)
#define clReleaseEvent(handle) lamina::backend::opencl::release_unless_inherited(clReleaseEvent, handle)
#define clReleaseKernel(handle) lamina::backend::opencl::release_unless_inherited(clReleaseKernel, handle)
#define clReleaseMemObject(handle) lamina::backend::opencl::release_unless_inherited(clReleaseMemObject, handle)
#define clReleaseProgram(handle) lamina::backend::opencl::release_unless_inherited(clReleaseProgram, handle)
#include <CL/opencl.hpp>
#undef clReleaseCommandQueue
#undef clReleaseContext
#undef clReleaseDevice
#undef clReleaseEvent
#undef clReleaseKernel
#undef clReleaseMemObject
#undef clReleaseProgram
#undef cl

namespace lamina::backend::opencl {

namespace cl = ::lamina_cl;

// "CL_INVALID_VALUE (-30)".
std::string status_name(cl_int status);

[[noreturn]] void throw_failure(cl_int status, std::string_view call);

inline void check(cl_int status, std::string_view call) {
    if (status != CL_SUCCESS) throw_failure(status, call);
}

// Makes an object of the bindings, whose constructors report through a last argument.
template <class Object, class... Arguments>
Object create(std::string_view call, Arguments&&... arguments) {
    cl_int status = CL_SUCCESS;
    Object object(std::forward<Arguments>(arguments)..., &status);
    check(status, call);
    return object;
}

template <cl_uint name, class Object>
auto query(const Object& object, std::string_view call) {
    cl_int status = CL_SUCCESS;
    auto value = object.template getInfo<name>(&status);
    check(status, call);
    return value;
}

template <cl_device_info name>
auto query(const cl::Device& device) {
    return query<name>(device, "clGetDeviceInfo");
}

}  // namespace lamina::backend::opencl
