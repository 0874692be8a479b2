# Pure decisions on layouts: no device, no memory and no kernel.
lamina_component(fft_planner
    SOURCES check.cpp compose.cpp cost.cpp fusion.cpp reduce.cpp route.cpp schedule.cpp staging.cpp task.cpp)
