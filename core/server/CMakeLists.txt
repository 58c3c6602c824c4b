envstudio_layer(server
    SOURCES
        abicall.cpp environment.cpp mcp.cpp messages.cpp metrics.cpp monitor.cpp publishedschemas.cpp
        serialsession.cpp session.cpp sessionpool.cpp sessionworkers.cpp stepresult.cpp taskapi.cpp toolrefusal.cpp
        unnamedsessions.cpp
        clientsocket.cpp frames.cpp framesocket.cpp socketsession.cpp socketthreads.cpp
        accesspolicy.cpp http.cpp httpconnection.cpp httpfrontend.cpp httprelay.cpp mcphttp.cpp nativeservice.cpp
        openapi.cpp pages.cpp routes.cpp server.cpp serveroptions.cpp
    LINKS es_schema Qt6::Network Qt6::WebSockets Qt6::HttpServer
)

file(GLOB_RECURSE web_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/web/*)
envstudio_embed(es_server web ${PROJECT_SOURCE_DIR}/resources/web ${web_files})
