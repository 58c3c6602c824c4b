envstudio_layer(doctor COLD
    SOURCES doctorjob.cpp requirements.cpp
    LINKS es_runner
)
