lamina_embed(symmetrise.cu cufft_symmetrise)
lamina_component(cufft
    SOURCES engine.cpp handle.cpp layout.cpp library.cpp symmetriser.cpp
    HEADERS_OF lamina_cuda_headers)
