envstudio_layer(host
    SOURCES builtins.cpp commandline.cpp completion.cpp serveapp.cpp servecommand.cpp serveflags.cpp serverlog.cpp
    LINKS es_apphost es_project CLI11::CLI11
)

add_executable(envhost main.cpp)
target_link_libraries(envhost PRIVATE es_host)
