find_package(benchmark REQUIRED)

add_library(lamina_bench_support STATIC support/comparison.cpp support/device_comparison.cpp support/jobs.cpp)
lamina_internal(lamina_bench_support)
target_link_libraries(lamina_bench_support PUBLIC lamina::lamina benchmark::benchmark)

lamina_program(lamina-bench support/main.cpp LIBRARIES lamina_bench_support)

# lamina_benchmarks(<area> SOURCES <file>... [LIBRARIES <target>...])
#
# Adds comparisons to lamina-bench. The program bench-<area> holds this area alone, and is built on request.
function(lamina_benchmarks area)
    cmake_parse_arguments(PARSE_ARGV 1 bench "" "" "SOURCES;LIBRARIES")
    add_library(lamina_bench_${area} OBJECT ${bench_SOURCES})
    lamina_internal(lamina_bench_${area})
    target_link_libraries(lamina_bench_${area} PUBLIC lamina_bench_support ${bench_LIBRARIES})
    target_link_libraries(lamina-bench PRIVATE lamina_bench_${area})

    lamina_program(bench-${area} "${PROJECT_SOURCE_DIR}/bench/support/main.cpp" LIBRARIES lamina_bench_${area})
    set_target_properties(bench-${area} PROPERTIES EXCLUDE_FROM_ALL ON EXPORT_COMPILE_COMMANDS OFF)
endfunction()

add_subdirectory(raw)
add_subdirectory(core)
add_subdirectory(calls)
add_subdirectory(toolbox)
if(LAMINA_WITH_CUDA)
    add_subdirectory(cuda)
endif()
if(LAMINA_WITH_OPENCL)
    add_subdirectory(vkfft)
endif()
add_subdirectory(layouts)
if(LAMINA_WITH_MPI)
    add_subdirectory(mpi)
endif()
add_subdirectory(expressions)
add_subdirectory(gpu)
add_subdirectory(fft)
