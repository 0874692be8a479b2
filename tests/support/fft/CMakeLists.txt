lamina_test_library(lamina_test_fft SOURCES engines.cpp oracle.cpp random_transforms.cpp random_views.cpp rig.cpp
                    route_cases.cpp
                    LIBRARIES FFTW::fftw3 FFTW::fftw3l)
