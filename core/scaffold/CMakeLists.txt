find_library(CSV_LIBRARY csv REQUIRED)

envstudio_layer(scaffold COLD
    SOURCES
        cppfields.cpp datasetshapes.cpp fields.cpp names.cpp pythonfields.cpp recordfile.cpp scaffold.cpp
        taskimport.cpp
    LINKS es_episode es_runner
)
target_link_libraries(es_scaffold PRIVATE ${CSV_LIBRARY})
