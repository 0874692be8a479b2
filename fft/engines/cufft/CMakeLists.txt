lamina_component(cufft
    SOURCES engine.cpp handle.cpp layout.cpp library.cpp
    HEADERS_OF lamina_cuda_headers)
