envstudio_layer(server
    SOURCES
        abicall.cpp environment.cpp mcp.cpp messages.cpp publishedschemas.cpp serialsession.cpp session.cpp
        sessionpool.cpp stepresult.cpp
        accesspolicy.cpp httpconnection.cpp httpfrontend.cpp openapi.cpp pages.cpp routes.cpp server.cpp
        socketsession.cpp
    LINKS es_schema Qt6::Network Qt6::WebSockets Qt6::HttpServer
)

file(GLOB_RECURSE web_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/web/*)
envstudio_embed(es_server web ${PROJECT_SOURCE_DIR}/resources/web ${web_files})
