add_library(es_envs STATIC echo/echo.cpp grid/gridworld.cpp grid/maze.cpp grid/rules.cpp number_guessing/numberguessing.cpp)
target_include_directories(es_envs PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(es_envs PUBLIC EnvStudio::Sdk)
