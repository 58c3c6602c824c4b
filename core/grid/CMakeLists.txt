envstudio_layer(grid
    SOURCES bestplay.cpp leveldraft.cpp levelsolver.cpp puzzlesolver.cpp
    LINKS es_project
)
