envstudio_layer(contents
    SOURCES ignorefile.cpp leaks.cpp selection.cpp servedapp.cpp spacecard.cpp
    LINKS es_edit es_runner
)
