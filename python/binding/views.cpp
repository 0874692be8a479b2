// Views of host memory, and new ones. A view of lent memory does not keep it alive: its Python owner does.
#include <lamina/host_memory.hpp>

#include "python/binding/binding.hpp"
#include "python/binding/view.hpp"

namespace lamina::python {
namespace {

// Through the buffer protocol, which counts strides in bytes, so that a field of a record needs no copy.
View view_of_host(nb::handle array, std::string_view type_name) {
    Py_buffer lent;
    if (PyObject_GetBuffer(array.ptr(), &lent, PyBUF_STRIDES) != 0) throw nb::python_error();
    const std::unique_ptr<Py_buffer, decltype(&PyBuffer_Release)> release(&lent, PyBuffer_Release);

    View view{{}, std::span(lent.shape, lent.ndim), std::span(lent.strides, lent.ndim), 0, type_named(type_name)};
    const Reach reach = reach_of(view.shape, view.strides, view.type);
    std::byte* lowest = static_cast<std::byte*>(lent.buf) - reach.before;
    view.buffer = lent.readonly != 0 ? wrap_host(static_cast<const std::byte*>(lowest), reach.bytes)
                                     : wrap_host(lowest, reach.bytes);
    view.offset = reach.before;
    return view;
}

}  // namespace

void bind_views(nb::module_& module) {
    nb::class_<View>(module, "View")
        .def_ro("shape", &View::shape)
        .def_ro("strides", &View::strides)
        .def_prop_ro("type", [](const View& view) { return name_of(view.type); });

    module.def("view_of_host", &view_of_host);
    module.def("allocate", [](const Pool& pool, const Shape& shape, std::string_view type) {
        return allocate(pool, shape, type_named(type));
    });
}

}  // namespace lamina::python
