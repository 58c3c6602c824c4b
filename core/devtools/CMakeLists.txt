envstudio_layer(devtools
    SOURCES debugclient.cpp languageclient.cpp messagestream.cpp pythontool.cpp textedits.cpp
    LINKS es_runner
)
