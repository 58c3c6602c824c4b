envstudio_layer(client
    SOURCES envclient.cpp httpget.cpp inprocessclient.cpp websocketclient.cpp
    LINKS es_server
)
