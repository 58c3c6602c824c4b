envstudio_layer(inspect COLD
    SOURCES
        driverjob.cpp inspectjob.cpp inspectlog.cpp inspectpython.cpp inspectplan.cpp loglist.cpp taskfile.cpp
    LINKS es_eval
)
