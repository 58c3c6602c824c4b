envstudio_layer(doctor
    SOURCES doctorjob.cpp requirements.cpp
    LINKS es_runner
)
