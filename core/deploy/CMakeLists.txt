envstudio_layer(deploy
    SOURCES composejob.cpp deployfiles.cpp deployjob.cpp deployrequest.cpp kubernetesjob.cpp
    LINKS es_ship
)
