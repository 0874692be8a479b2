find_package(FFTW REQUIRED COMPONENTS fftw3)
lamina_benchmarks(calls SOURCES plain_loops.cpp repeated.cpp short_rows.cpp LIBRARIES FFTW::fftw3)

# The peers get every advantage that a user's own loop could have.
include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-march=native lamina_has_march_native)
if(lamina_has_march_native)
    set_source_files_properties(plain_loops.cpp PROPERTIES COMPILE_OPTIONS -march=native SKIP_UNITY_BUILD_INCLUSION ON)
endif()
