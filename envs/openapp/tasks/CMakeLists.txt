envstudio_layer(openapp_tasks
    SOURCES doubts.cpp items.cpp placeholders.cpp posing.cpp task.cpp wantedstate.cpp
    LINKS es_base EnvStudio::Sdk
)
envstudio_embed(es_openapp_tasks openapp_tasks ${CMAKE_CURRENT_SOURCE_DIR} builtin.yaml)
