# The cache of compiled kernels on disk.
lamina_unit_tests(kernel_cache SOURCES entries.cpp keys.cpp)

if(LAMINA_WITH_OPENCL OR LAMINA_WITH_CUDA)
    lamina_program(kernel-cache-job job.cpp)
    lamina_test_program(kernel-cache-processes SOURCES processes.cpp)
    target_compile_definitions(kernel-cache-processes PRIVATE LAMINA_JOB="$<TARGET_FILE:kernel-cache-job>")
    add_dependencies(kernel-cache-processes kernel-cache-job)
endif()
if(LAMINA_WITH_OPENCL)
    # As a GPU, since a CPU device copies without a kernel.
    lamina_test(kernel_cache.opencl COMMAND kernel-cache-processes --device opencl LABELS kernel_cache
                ENVIRONMENT ${lamina_opencl_layer} LAMINA_TEST_DISGUISE=gpu)
endif()
if(DEFINED lamina_simulated_cuda)
    lamina_test(kernel_cache.cuda-sim COMMAND kernel-cache-processes --device cuda LABELS kernel_cache cuda-sim
                ENVIRONMENT ${lamina_simulated_cuda})
endif()
