envstudio_layer(base
    SOURCES
        background.cpp childprocess.cpp credentials.cpp disksync.cpp embeddedprogram.cpp files.cpp installation.cpp
        job.cpp json.cpp jsonwriter.cpp owned.cpp quickjson.cpp result.cpp task.cpp text.cpp tokens.cpp trash.cpp
        userfolders.cpp waiting.cpp linux/crashreport.cpp
        linux/epolldispatcher.cpp linux/filesystem.cpp linux/platform.cpp linux/sockets.cpp linux/usage.cpp
        linux/whereabouts.cpp
    LINKS Qt6::Core Qt6::Network nlohmann_json::nlohmann_json tl::expected simdjson::simdjson
)
target_compile_definitions(es_base PUBLIC ENVSTUDIO_VERSION="${PROJECT_VERSION}")
target_compile_definitions(es_base PUBLIC JSON_USE_IMPLICIT_CONVERSIONS=0)
