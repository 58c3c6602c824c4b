envstudio_layer(hub COLD
    SOURCES
        buildwatch.cpp dataset.cpp download.cpp fork.cpp hubaccess.cpp hubanswer.cpp hubclient.cpp hubhttp.cpp
        lfs.cpp logstream.cpp outgoingfile.cpp repo.cpp repocommit.cpp space.cpp
    LINKS es_client es_project
)
