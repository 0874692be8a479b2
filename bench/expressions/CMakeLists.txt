find_package(OpenMP REQUIRED COMPONENTS CXX)
lamina_benchmarks(expressions SOURCES indexing.cpp sums.cpp updates.cpp loops.cpp LIBRARIES OpenMP::OpenMP_CXX)

lamina_embed(updates.cl update_kernels)

# The peers get every advantage that a user's own loop could have.
include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-march=native lamina_has_march_native)
if(lamina_has_march_native)
    set_source_files_properties(loops.cpp PROPERTIES COMPILE_OPTIONS -march=native SKIP_UNITY_BUILD_INCLUSION ON)
endif()
