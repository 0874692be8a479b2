// The enumerators for locations of managed memory that came with CUDA 12.2, by value, so that older headers build too.
#pragma once

#include <cuda.h>

namespace lamina::backend::cuda::since_12_2 {

// Not constexpr: in an older header they lie outside the enumerations' listed values.
inline const auto host_location = static_cast<CUmemLocationType>(2);
inline const auto numa_location = static_cast<CUmemLocationType>(3);

inline const auto preferred_location_type = static_cast<CUmem_range_attribute>(5);
inline const auto preferred_location_id = static_cast<CUmem_range_attribute>(6);
inline const auto last_prefetch_location_type = static_cast<CUmem_range_attribute>(7);
inline const auto last_prefetch_location_id = static_cast<CUmem_range_attribute>(8);

}  // namespace lamina::backend::cuda::since_12_2
