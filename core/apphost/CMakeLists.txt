envstudio_layer(apphost
    SOURCES
        apphost.cpp callwindow.cpp hostedmcp.cpp hostedpool.cpp hostedsession.cpp hostedsocket.cpp launcher.cpp
        messagekinds.cpp workerlink.cpp
    LINKS es_server
)
