add_library(envstudio_sdk INTERFACE)
add_library(EnvStudio::Sdk ALIAS envstudio_sdk)
target_include_directories(envstudio_sdk INTERFACE sdk/include)
target_compile_features(envstudio_sdk INTERFACE cxx_std_20)

add_library(es_envs STATIC echo/echo.cpp grid/gridworld.cpp number_guessing/numberguessing.cpp)
target_include_directories(es_envs PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(es_envs PUBLIC EnvStudio::Sdk)
