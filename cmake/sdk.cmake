# EnvStudio::Sdk, the headers that a plugin is written on.

add_library(envstudio_sdk INTERFACE)
add_library(EnvStudio::Sdk ALIAS envstudio_sdk)
set_target_properties(envstudio_sdk PROPERTIES EXPORT_NAME Sdk)
target_include_directories(envstudio_sdk INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/envs/sdk/include>)
target_compile_features(envstudio_sdk INTERFACE cxx_std_20)
