lamina_conformance_tests(fft SOURCES bad_transforms.cpp concurrent_transforms.cpp fusion.cpp lengths.cpp offsets.cpp
                         one_shot.cpp plans.cpp random_fusion.cpp random_transforms.cpp real_transforms.cpp
                         repeated_transforms.cpp strides.cpp
                         LIBRARIES lamina_test_fft)

# localedef warns of each category that the source leaves out. If it makes nothing, the test that needs it says so.
execute_process(COMMAND localedef --force --inputfile "${CMAKE_CURRENT_SOURCE_DIR}/decimal_comma.locale"
                        "${CMAKE_CURRENT_BINARY_DIR}/decimal_comma" OUTPUT_QUIET ERROR_QUIET)
target_compile_definitions(lamina_conformance_fft PRIVATE "LAMINA_TEST_LOCALES=\"${CMAKE_CURRENT_BINARY_DIR}\"")

lamina_test(fft.log COMMAND lamina-conformance --device host "a partial overlap*" LABELS fft ENVIRONMENT LAMINA_LOG=1)
set_property(TEST fft.log PROPERTY PASS_REGULAR_EXPRESSION "lamina: staged the input of a transform[^\n]* overlap")

lamina_test(large.offsets COMMAND lamina-conformance --filenames-as-tags "[#offsets][large]" LABELS large)
lamina_test(long.transforms COMMAND lamina-conformance --filenames-as-tags "[#lengths][long],[#random_transforms][long]"
            LABELS long)
lamina_test(long.fusion COMMAND lamina-conformance --filenames-as-tags "[#fusion][long],[#random_fusion][long]" LABELS long)
