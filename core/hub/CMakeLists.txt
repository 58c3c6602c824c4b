envstudio_layer(hub
    SOURCES
        buildwatch.cpp download.cpp fork.cpp hubaccess.cpp hubanswer.cpp hubclient.cpp hubhttp.cpp lfs.cpp
        logstream.cpp outgoingfile.cpp space.cpp spacecommit.cpp
    LINKS es_client es_project
)
