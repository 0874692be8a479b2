// OpenCL's handles, as the integers that PyOpenCL calls int_ptr.
#include <lamina/opencl.hpp>

#include "python/binding/binding.hpp"
#include "python/binding/view.hpp"

namespace lamina::python {

void bind_opencl(nb::module_& module) {
    nb::module_ handles = module.def_submodule("opencl");
    handles.def("adopt", [](std::uintptr_t queue) { return opencl::adopt(reinterpret_cast<cl_command_queue>(queue)); });
    handles.def("view", [](const Device& device, std::uintptr_t memory, std::size_t offset, const Shape& shape,
                           const Strides& strides, std::string_view type_name) {
        const Type type = type_named(type_name);
        // PyOpenCL gives an array of no elements no buffer.
        if (reach_of(shape, strides, type).bytes == 0) return allocate(device.pool(), shape, type);
        return View{opencl::wrap(device, reinterpret_cast<cl_mem>(memory)), shape, strides, offset, type};
    });
}

}  // namespace lamina::python
