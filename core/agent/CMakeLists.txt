envstudio_layer(agent COLD
    SOURCES agentguard.cpp agentplay.cpp agentresults.cpp agentserver.cpp agenttools.cpp
    LINKS es_operations
)
