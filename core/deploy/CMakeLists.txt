envstudio_layer(deploy COLD
    SOURCES composejob.cpp composestate.cpp deployfiles.cpp deployjob.cpp deployrequest.cpp kubernetesjob.cpp
    LINKS es_ship
)
