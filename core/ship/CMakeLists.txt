envstudio_layer(ship
    SOURCES dockerfile.cpp imagename.cpp shipjob.cpp shipplan.cpp
    LINKS es_episode es_runner
)
