envstudio_layer(grid
    SOURCES leveldraft.cpp levelsolver.cpp puzzlesolver.cpp
    LINKS es_project
)
