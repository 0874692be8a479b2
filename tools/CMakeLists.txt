lamina_program(lamina-info info.cpp)
if(PROJECT_IS_TOP_LEVEL)
    lamina_program(lamina-job job.cpp)
endif()
