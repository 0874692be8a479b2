lamina_unit_tests(mpi SOURCES rank_work.cpp LIBRARIES lamina::mpi)
target_compile_definitions(unit-mpi PRIVATE OMPI_SKIP_MPICXX)
