envstudio_layer(openapp_tasks SOURCES task.cpp LINKS es_base EnvStudio::Sdk)
