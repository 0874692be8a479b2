lamina_embed(kernels.cl user_kernels)
lamina_conformance_tests(interop
    SOURCES external.cpp kernels.cpp managed.cpp pinned.cpp records.cpp scopes.cpp shard.cpp
    LIBRARIES lamina_test_fft)
