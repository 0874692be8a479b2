lamina_test_library(lamina_picky_engine SOURCES picky_engine.cpp)
lamina_unit_tests(fft SOURCES check.cpp reduce.cpp route.cpp LIBRARIES lamina_picky_engine)

# Runs what routing composes, so unlike the tests above it needs a device.
lamina_test_program(fft-composition SOURCES composition.cpp LIBRARIES lamina_picky_engine lamina_test_fft)
lamina_test(fft.composition COMMAND fft-composition LABELS fft composition)
if(LAMINA_WITH_CUDA)
    lamina_test(cuda-sim.fft.composition COMMAND fft-composition --device cuda:0 LABELS cuda-sim fft composition
                ENVIRONMENT ${lamina_simulated_cuda})
endif()
