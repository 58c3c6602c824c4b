envstudio_layer(devtools COLD
    SOURCES debugclient.cpp languageclient.cpp messagestream.cpp pythontool.cpp textedits.cpp
    LINKS es_runner
)
