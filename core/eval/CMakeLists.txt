envstudio_layer(eval
    SOURCES
        evalconfig.cpp
    LINKS es_contents es_shapes
)
