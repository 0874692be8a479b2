/// \file
/// Exchanging arrays with other libraries through DLPack (0.6 or later), with no copy. It needs DLPack's header.
#pragma once

#include <complex>
#include <concepts>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <dlpack/dlpack.h>

#include <lamina/array.hpp>
#include <lamina/detail/foreign.hpp>
#include <lamina/detail/number.hpp>

namespace lamina {
namespace detail {

template <class T>
constexpr DLDataType dlpack_type() {
    constexpr bool is_complex = is_complex_number<T> && Number<T>;
    static_assert(Number<T> || std::is_arithmetic_v<T>, "DLPack holds numbers only; take a field() of a record");
    constexpr int bool_code = 6;  // kDLBool, which older headers lack
    constexpr int integer_code = std::same_as<T, bool> ? bool_code : int{std::is_signed_v<T> ? kDLInt : kDLUInt};
    constexpr int real_code = int{std::same_as<T, bfloat16> ? kDLBfloat : kDLFloat};
    constexpr int code = is_complex ? int{kDLComplex} : std::integral<T> ? integer_code : real_code;
    return {static_cast<std::uint8_t>(code), static_cast<std::uint8_t>(8 * sizeof(T)), 1};
}

inline DLDevice dlpack_device(const ForeignLocation& location) {
    if (location.backend == Backend::host) return {kDLCPU, 0};
    if (location.backend == Backend::opencl) return {kDLOpenCL, location.ordinal};
    if (location.kind == MemoryKind::pinned) return {kDLCUDAHost, 0};
    return {location.kind == MemoryKind::managed ? kDLCUDAManaged : kDLCUDA, location.ordinal};
}

inline ForeignLocation foreign_location(const DLDevice& device) {
    const auto type = device.device_type;
    if (type == kDLCPU) return {Backend::host, MemoryKind::device, 0};
    if (type == kDLOpenCL) return {Backend::opencl, MemoryKind::device, device.device_id};
    if (type == kDLCUDA) return {Backend::cuda, MemoryKind::device, device.device_id};
    if (type == kDLCUDAHost) return {Backend::cuda, MemoryKind::pinned, device.device_id};
    if (type == kDLCUDAManaged) return {Backend::cuda, MemoryKind::managed, device.device_id};
    throw Unsupported("from_dlpack: lamina has no backend for DLPack's device type " + std::to_string(type));
}

inline std::string dlpack_type_text(const DLDataType& type) {
    return "(code " + std::to_string(type.code) + ", " + std::to_string(type.bits) + " bits, " +
           std::to_string(type.lanes) + " lanes)";
}

struct ExportedTensor {
    DLManagedTensor managed{};
    Buffer memory;
    std::vector<std::int64_t> shape;
    std::vector<std::int64_t> strides;
};

}  // namespace detail

/// A tensor that shares the view's memory, and keeps it alive until the consumer calls the tensor's deleter.
/// The consumer works on `queue`, or waits for it first and ends its own work before calling the deleter.
/// This kind of tensor cannot be marked read-only: the consumer must not write to that of an `Array<const T>`.
/// Throws Unsupported if a stride is not a whole number of elements.
template <class T>
DLManagedTensor* to_dlpack(const Queue& queue, const Array<T>& view) {
    const detail::ForeignView foreign = detail::export_view(queue, detail::view_of(view));
    auto tensor = std::make_unique<detail::ExportedTensor>();
    tensor->memory = view.buffer();
    tensor->shape.assign(foreign.shape.begin(), foreign.shape.end());
    tensor->strides.assign(foreign.element_strides.begin(), foreign.element_strides.end());
    tensor->managed.dl_tensor = {foreign.handle,
                                 detail::dlpack_device(foreign.location),
                                 static_cast<int>(foreign.shape.size()),
                                 detail::dlpack_type<std::remove_const_t<T>>(),
                                 tensor->shape.data(),
                                 tensor->strides.data(),
                                 foreign.byte_offset};
    tensor->managed.manager_ctx = tensor.get();
    tensor->managed.deleter = [](DLManagedTensor* self) {
        delete static_cast<detail::ExportedTensor*>(self->manager_ctx);
    };
    return &tensor.release()->managed;
}

/// A view of a tensor that lives on `device`. lamina calls the tensor's deleter once, after the last view is gone and
/// the work on it has ended. If this throws, the tensor is still the caller's.
/// A tensor carries no event, so use it on a Queue that adopts the producer's stream, or wait for the producer first.
template <class T>
Array<T> from_dlpack(const Device& device, DLManagedTensor* managed) {
    if (managed == nullptr) throw InvalidArgument("from_dlpack: the tensor is null");
    const DLTensor& tensor = managed->dl_tensor;
    constexpr DLDataType wanted = detail::dlpack_type<std::remove_const_t<T>>();
    if (tensor.dtype.code != wanted.code || tensor.dtype.bits != wanted.bits || tensor.dtype.lanes != wanted.lanes) {
        throw InvalidArgument("from_dlpack: the tensor has type " + detail::dlpack_type_text(tensor.dtype) +
                              ", expected " + detail::dlpack_type_text(wanted));
    }
    if (tensor.ndim < 0 || (tensor.ndim > 0 && tensor.shape == nullptr)) {
        throw InvalidArgument("from_dlpack: the tensor has no shape for its rank of " + std::to_string(tensor.ndim));
    }
    const auto rank = static_cast<std::size_t>(tensor.ndim);
    const detail::ForeignView foreign{detail::foreign_location(tensor.device), tensor.data, tensor.byte_offset,
                                      std::span(tensor.shape, rank),
                                      std::span(tensor.strides, tensor.strides != nullptr ? rank : 0)};
    const auto finaliser = [managed] {
        if (managed->deleter != nullptr) managed->deleter(managed);
    };
    return detail::Access::make<Array<T>>(detail::import_view(device, foreign, detail::element_type<T>, finaliser));
}

}  // namespace lamina
