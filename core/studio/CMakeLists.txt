find_package(Qt6Keychain REQUIRED)

envstudio_layer(studio
    SOURCES
        clientcode.cpp comparison.cpp connections.cpp keptchecks.cpp playsession.cpp preferences.cpp problemlist.cpp
        projectchoices.cpp projecthost.cpp runlog.cpp sessionwatch.cpp settings.cpp shipsession.cpp timeline.cpp
        workspace.cpp workspaceloop.cpp
    LINKS es_edit es_scaffold es_shapes es_ship qt6keychain
)
