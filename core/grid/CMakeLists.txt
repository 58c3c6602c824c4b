envstudio_layer(grid
    SOURCES leveldraft.cpp levelsolver.cpp maze.cpp
    LINKS es_project
)
