# The distributed plan on real ranks, under the label mpi. Each run goes through every backend, to start few jobs.
lamina_test_program(mpi-tests SOURCES collective_errors.cpp costs.cpp gathered.cpp lifetime.cpp trial.cpp world.cpp
                    LIBRARIES lamina::mpi lamina_test_fft)
target_compile_definitions(mpi-tests PRIVATE OMPI_SKIP_MPICXX)

set(devices --device host)
set(environment "")
if(LAMINA_WITH_OPENCL)
    list(APPEND devices --device opencl)
    lamina_mpi_test(mpi.gpu-like RANKS 2 COMMAND mpi-tests --device opencl [vkfft] LABELS gpu-like
                    ENVIRONMENT ${lamina_opencl_layer} LAMINA_TEST_DISGUISE=gpu)
endif()
if(LAMINA_WITH_CUDA)
    list(APPEND devices --device cuda:0)
    set(environment ${lamina_simulated_cuda})
    target_sources(mpi-tests PRIVATE driver_faults.cpp)
    target_link_libraries(mpi-tests PRIVATE lamina_cuda_sim)
    lamina_mpi_test(mpi.cuda-sim RANKS 2 COMMAND mpi-tests --device cuda:0 [vkfft],[driver-faults] LABELS cuda-sim
                    ENVIRONMENT ${environment})
    lamina_mpi_test(mpi.no-nvrtc RANKS 2 COMMAND mpi-tests --device cuda:0 [no-nvrtc] LABELS cuda-sim
                    ENVIRONMENT ${environment} LAMINA_NVRTC=missing.so)
endif()

foreach(ranks 1 2 3 4 6)
    lamina_mpi_test(mpi.ranks-${ranks} RANKS ${ranks} COMMAND mpi-tests ${devices} ENVIRONMENT ${environment})
endforeach()
lamina_mpi_test(mpi.lifetime RANKS 2 COMMAND mpi-tests --device host [lifetime])
lamina_mpi_test(mpi.large RANKS 2 COMMAND mpi-tests --device host [large] LABELS large)
