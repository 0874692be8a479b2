add_library(lamina_bench_raw STATIC engines.cpp)
lamina_internal(lamina_bench_raw)
target_link_libraries(lamina_bench_raw PUBLIC lamina::lamina)

# VkFFT's header is 30,000 lines that mostly write kernels, and wants a file to itself for each backend.
set_source_files_properties(vkfft_cuda.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_UNITY_BUILD_INCLUSION ON)
# One row times this peer's launches on the host, so it is optimised, but no more than they need.
set_source_files_properties(vkfft_opencl.cpp PROPERTIES COMPILE_OPTIONS -O1 SKIP_UNITY_BUILD_INCLUSION ON)

if(LAMINA_WITH_CUDA)
    target_sources(lamina_bench_raw PRIVATE cufft.cpp vkfft_cuda.cpp)
    target_compile_definitions(lamina_bench_raw PRIVATE LAMINA_BENCH_CUDA)
    target_link_libraries(lamina_bench_raw PRIVATE lamina_cuda_headers VkFFT::VkFFT)
endif()
if(LAMINA_WITH_OPENCL)
    target_sources(lamina_bench_raw PRIVATE vkfft_opencl.cpp)
    target_compile_definitions(lamina_bench_raw PRIVATE LAMINA_BENCH_OPENCL)
    target_link_libraries(lamina_bench_raw PRIVATE OpenCL::OpenCL VkFFT::VkFFT)
endif()
