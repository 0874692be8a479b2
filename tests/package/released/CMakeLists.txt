# Builds and runs the examples/ of an earlier release against an installed lamina. ways.sh puts them beside this file.
#
# Their own CMakeLists.txt is used unchanged, so this file stands in for the functions that it had from lamina's tree.
cmake_minimum_required(VERSION 3.25)
project(released LANGUAGES CXX)
list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")

if(LAMINA_WITH_MPI)
    find_package(lamina 1.0 REQUIRED COMPONENTS mpi)
else()
    find_package(lamina 1.0 REQUIRED)
endif()
set(BUILD_TESTING ON)
enable_testing()

function(lamina_warnings target)
endfunction()

function(lamina_program name)
    cmake_parse_arguments(PARSE_ARGV 1 program "" "" "LIBRARIES")
    add_executable(${name} ${program_UNPARSED_ARGUMENTS})
    target_link_libraries(${name} PRIVATE lamina::lamina ${program_LIBRARIES})
endfunction()

function(lamina_test_on_each_backend name)
    cmake_parse_arguments(PARSE_ARGV 1 test "" "" "COMMAND;LABELS")
    foreach(device IN LISTS DEVICES)
        add_test(NAME ${name}.${device} COMMAND ${test_COMMAND})
        set_property(TEST ${name}.${device} PROPERTY ENVIRONMENT LAMINA_DEVICE=${device})
    endforeach()
endfunction()

# One rank needs no launcher, and no transport but to itself.
function(lamina_mpi_test name)
    cmake_parse_arguments(PARSE_ARGV 1 test "" "RANKS" "COMMAND;LABELS")
    add_test(NAME ${name} COMMAND ${test_COMMAND})
    set_property(TEST ${name} PROPERTY ENVIRONMENT OMPI_MCA_ess_singleton_isolated=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self)
endfunction()

add_subdirectory(examples)
