envstudio_layer(runner
    SOURCES docker.cpp dockerrunner.cpp nativerunner.cpp runner.cpp
    LINKS es_client es_project
)
