find_package(FFTW REQUIRED COMPONENTS fftw3 fftw3f fftw3_omp fftw3f_omp)
find_package(OpenMP REQUIRED COMPONENTS CXX)

# MKL's Python and conda packages have only the versioned names.
find_path(MKL_INCLUDE_DIR mkl_dfti.h HINTS ${MKL_ROOT} ENV MKLROOT PATH_SUFFIXES include include/mkl mkl)
find_library(MKL_LIBRARY NAMES mkl_rt libmkl_rt.so.3 libmkl_rt.so.2 HINTS ${MKL_ROOT} ENV MKLROOT
             PATH_SUFFIXES lib lib/intel64)
mark_as_advanced(MKL_INCLUDE_DIR MKL_LIBRARY)

lamina_program(lamina-bench-fft chart.cpp fftw.cpp lamina.cpp main.cpp race.cpp report.cpp workloads.cpp
               LIBRARIES FFTW::fftw3_omp FFTW::fftw3f_omp FFTW::fftw3 FFTW::fftw3f OpenMP::OpenMP_CXX)
if(MKL_INCLUDE_DIR AND MKL_LIBRARY)
    target_sources(lamina-bench-fft PRIVATE mkl.cpp)
    target_include_directories(lamina-bench-fft SYSTEM PRIVATE ${MKL_INCLUDE_DIR})
    # The newer names for strides are missing from the MKL of most distributions.
    set_source_files_properties(mkl.cpp PROPERTIES COMPILE_OPTIONS -Wno-deprecated-declarations)
    target_link_options(lamina-bench-fft PRIVATE LINKER:--export-dynamic-symbol=mkl_serv_intel_cpu_true)
    # MKL defines FFTW's functions too, so it must come after FFTW.
    target_link_libraries(lamina-bench-fft PRIVATE ${MKL_LIBRARY})
else()
    target_sources(lamina-bench-fft PRIVATE mkl_absent.cpp)
endif()
