envstudio_layer(schema
    SOURCES coercion.cpp patternsampler.cpp sampler.cpp schema.cpp validator.cpp
    LINKS es_base EnvStudio::Sdk
)
