envstudio_layer(ship
    SOURCES imagename.cpp shipjob.cpp shipplan.cpp
    LINKS es_episode es_runner
)
