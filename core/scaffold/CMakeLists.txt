envstudio_layer(scaffold
    SOURCES cppfields.cpp fields.cpp names.cpp pythonfields.cpp scaffold.cpp
    LINKS es_episode es_runner
)
