envstudio_layer(ship
    SOURCES
        engine.cpp ignorefile.cpp imagename.cpp leaks.cpp planfiles.cpp planrows.cpp selection.cpp servedapp.cpp
        shipjob.cpp shipplan.cpp shiprequest.cpp snippets.cpp spacecard.cpp spaceplan.cpp spaceupdate.cpp
        trial.cpp
    LINKS es_edit es_episode es_runner
)
