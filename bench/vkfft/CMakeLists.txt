lamina_program(bench-first-result first_result.cpp)

lamina_benchmarks(vkfft SOURCES kernel_cache.cpp slices.cpp LIBRARIES lamina_bench_raw)
add_dependencies(lamina_bench_vkfft bench-first-result)
