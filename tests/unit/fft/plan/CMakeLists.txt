# These run what the planner makes, so they need a device.
lamina_test_program(fft-composition SOURCES choice.cpp composition.cpp LIBRARIES lamina_picky_engine lamina_test_fft)
lamina_test(fft.composition COMMAND fft-composition LABELS fft composition)
if(LAMINA_WITH_CUDA)
    lamina_test(cuda-sim.fft.composition COMMAND fft-composition --device cuda:0 LABELS cuda-sim fft composition
                ENVIRONMENT ${lamina_simulated_cuda})
endif()
