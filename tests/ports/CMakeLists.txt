# The suite on other machines than this one: 64-bit Arm under qemu, and OpenCL drivers that Debian does not have.
if(CMAKE_CROSSCOMPILING)
    return()
endif()

lamina_test(ports.aarch64 COMMAND "${PROJECT_SOURCE_DIR}/run" aarch64 LABELS long aarch64)

# lamina_other_driver(<name> <library> <name=value>...)
#
# The whole suite on a driver that `./run setup <name>` installs. The ICD loader is given that driver alone.
function(lamina_other_driver name library)
    lamina_test(${name}.install COMMAND "${PROJECT_SOURCE_DIR}/run" setup ${name} LABELS other-driver ${name})
    set_property(TEST ${name}.install PROPERTY FIXTURES_SETUP ${name})
    lamina_conformance_runs(${name} ARGUMENTS --device opencl LABELS other-driver ${name} NEEDS ${name}
                            ENVIRONMENT "OCL_ICD_VENDORS=${PROJECT_SOURCE_DIR}/build/ports/${name}/lib/${library}" ${ARGN})
endfunction()

if(LAMINA_WITH_OPENCL)
    lamina_other_driver(intel libintelocl.so)
    lamina_other_driver(conda-pocl libpocl.so.2)
endif()
