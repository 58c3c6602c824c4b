envstudio_layer(schema
    SOURCES coercion.cpp sampler.cpp schema.cpp validator.cpp
    LINKS es_base EnvStudio::Sdk
)
