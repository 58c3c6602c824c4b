envstudio_layer(tasks
    SOURCES selection.cpp selector.cpp tasklisting.cpp taskref.cpp taskset.cpp
    LINKS es_episode es_project
)
