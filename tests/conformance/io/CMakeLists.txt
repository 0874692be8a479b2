lamina_conformance_tests(io SOURCES npy_files.cpp printing.cpp)
