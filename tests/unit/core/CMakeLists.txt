lamina_unit_tests(core SOURCES bounded_cache.cpp layouts.cpp ranges.cpp tiling.cpp)
