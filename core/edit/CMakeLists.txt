envstudio_layer(edit
    SOURCES
        drafts.cpp leveldraft.cpp levelsolver.cpp maze.cpp projectfiles.cpp textfile.cpp textquery.cpp
        yamledit.cpp
    LINKS es_project
)
