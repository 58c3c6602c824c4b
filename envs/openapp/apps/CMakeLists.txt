envstudio_layer(openapp_apps SOURCES apps.cpp LINKS es_base EnvStudio::Sdk)
