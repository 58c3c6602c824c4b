envstudio_layer(ship COLD
    SOURCES
        answerfiles.cpp commandrunner.cpp engine.cpp hostedimage.cpp imagename.cpp planfiles.cpp planrows.cpp projectmarks.cpp shipjob.cpp
        shipjobcheck.cpp shipjobreplay.cpp shipplan.cpp shiprequest.cpp snippets.cpp spacefiles.cpp spaceplan.cpp spaceupdate.cpp
        trial.cpp
    LINKS es_check
)
