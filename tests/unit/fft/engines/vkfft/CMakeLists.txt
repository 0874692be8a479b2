lamina_unit_tests(vkfft SOURCES recordings.cpp decompositions.cpp targets.cpp)
target_compile_definitions(unit-vkfft PRIVATE
    LAMINA_GENERATORS=$<$<BOOL:${LAMINA_WITH_OPENCL}>:record_opencl,>$<$<BOOL:${LAMINA_WITH_CUDA}>:record_cuda>)
