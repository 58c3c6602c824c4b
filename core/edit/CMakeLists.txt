envstudio_layer(edit
    SOURCES
        drafts.cpp projectfiles.cpp textfile.cpp textquery.cpp
        yamledit.cpp
    LINKS es_project
)
