find_path(MUSTACHE_INCLUDE_DIR kainjow/mustache.hpp REQUIRED)

envstudio_layer(openapp_apps
    SOURCES
        apps.cpp assets.cpp calendarapp.cpp calendarmonth.cpp mapsapp.cpp messagesapp.cpp renderer.cpp todoapp.cpp
        visit.cpp
    LINKS es_base EnvStudio::Sdk
)
target_include_directories(es_openapp_apps SYSTEM PRIVATE ${MUSTACHE_INCLUDE_DIR})

file(GLOB_RECURSE asset_files CONFIGURE_DEPENDS assets/*)
envstudio_embed(es_openapp_apps openapp_apps ${CMAKE_CURRENT_SOURCE_DIR}/assets ${asset_files})
