lamina_test_library(lamina_picky_engine SOURCES picky_engine.cpp)
lamina_unit_tests(fft SOURCES check.cpp reduce.cpp route.cpp LIBRARIES lamina_picky_engine)
