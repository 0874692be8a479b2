# The entry points of transforms, their caches, and running a schedule.
lamina_embed(pointwise.cl fft_pointwise)
lamina_component(fft_plan
    SOURCES choice.cpp formulas.cpp fused.cpp fused_operands.cpp fused_route.cpp names.cpp one_shot.cpp operands.cpp
            plan.cpp plan_cache.cpp pointwise.cpp runner.cpp shortcuts.cpp)
