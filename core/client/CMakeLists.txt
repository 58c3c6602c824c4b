envstudio_layer(client
    SOURCES
        connection.cpp endpoint.cpp envclient.cpp httpclient.cpp inprocessclient.cpp plainapi.cpp plaincalls.cpp proxy.cpp
        remoteclient.cpp replyshape.cpp request.cpp socketlink.cpp
    LINKS es_server
)
