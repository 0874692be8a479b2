lamina_unit_tests(mpi SOURCES schedules.cpp LIBRARIES lamina::mpi)
target_compile_definitions(unit-mpi PRIVATE OMPI_SKIP_MPICXX)
