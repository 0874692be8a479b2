# Tests that need the layer of support/opencl_layer.
lamina_test_program(opencl-layered SOURCES disguises.cpp driver_failures.cpp queues.cpp routes.cpp
                    LIBRARIES lamina_opencl_layer lamina_test_fft OpenCL::OpenCL)
lamina_test(opencl.driver_failures COMMAND opencl-layered --filenames-as-tags "[#driver_failures]"
            LABELS opencl failures ENVIRONMENT ${lamina_opencl_layer})
lamina_test(gpu-like.driver_failures COMMAND opencl-layered --filenames-as-tags "[#driver_failures]"
            LABELS opencl failures gpu-like ENVIRONMENT ${lamina_opencl_layer} LAMINA_TEST_DISGUISE=gpu)
lamina_test(opencl.queues COMMAND opencl-layered --filenames-as-tags "[#queues]"
            LABELS opencl queues threads ENVIRONMENT ${lamina_opencl_layer})
lamina_test(gpu-like.queues COMMAND opencl-layered --filenames-as-tags "[#queues]"
            LABELS opencl queues gpu-like ENVIRONMENT ${lamina_opencl_layer} LAMINA_TEST_DISGUISE=gpu)
lamina_test(gpu-like.routes COMMAND opencl-layered --filenames-as-tags "[#routes]"
            LABELS opencl fft gpu-like ENVIRONMENT ${lamina_opencl_layer} LAMINA_TEST_DISGUISE=gpu)
foreach(disguise gpu gpu-without-double)
    lamina_test(gpu-like.${disguise} COMMAND opencl-layered "[${disguise}]" LABELS opencl gpu-like
                ENVIRONMENT ${lamina_opencl_layer} LAMINA_TEST_DISGUISE=${disguise})
endforeach()
lamina_test(long.gpu-like.random_transforms LABELS long ENVIRONMENT ${lamina_opencl_layer} LAMINA_TEST_DISGUISE=gpu
            COMMAND lamina-conformance --device opencl --filenames-as-tags "[#random_transforms][long]")
