add_executable(envstudio main.cpp)
target_link_libraries(envstudio PRIVATE es_host es_widgets es_resources)
