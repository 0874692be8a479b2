lamina_unit_tests(toolbox SOURCES lengths.cpp recipes.cpp)
