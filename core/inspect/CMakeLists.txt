envstudio_layer(inspect
    SOURCES
        driverjob.cpp inspectjob.cpp inspectlog.cpp inspectpython.cpp inspectrequest.cpp loglist.cpp taskfile.cpp
    LINKS es_eval
)
