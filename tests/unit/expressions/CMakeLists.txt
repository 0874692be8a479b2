find_package(hwy CONFIG REQUIRED)

lamina_unit_tests(expressions SOURCES host_loops.cpp LIBRARIES hwy::hwy)
lamina_test(unit.expressions.no-jit COMMAND unit-expressions LABELS unit expressions ENVIRONMENT LAMINA_JIT=off)

lamina_test(unit.expressions.misuse LABELS unit expressions
    COMMAND "${CMAKE_COMMAND}" "-DCOMPILER=${CMAKE_CXX_COMPILER}" "-DCOMPILER_ID=${CMAKE_CXX_COMPILER_ID}"
            "-DINCLUDE=${PROJECT_SOURCE_DIR}/include" "-DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/misuse.cpp"
            -P "${CMAKE_CURRENT_SOURCE_DIR}/misuse.cmake")
