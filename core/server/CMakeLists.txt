envstudio_layer(server
    SOURCES
        abicall.cpp environment.cpp mcp.cpp messages.cpp publishedschemas.cpp serialsession.cpp session.cpp
        sessionpool.cpp stepresult.cpp
        accesspolicy.cpp httpconnection.cpp httpfrontend.cpp openapi.cpp routes.cpp server.cpp socketsession.cpp
    LINKS es_schema Qt6::Network Qt6::WebSockets Qt6::HttpServer
)
