envstudio_layer(doctor
    SOURCES doctorjob.cpp examiner.cpp needs.cpp
    LINKS es_runner
)
