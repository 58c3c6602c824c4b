envstudio_layer(studio
    SOURCES
        clientcode.cpp comparison.cpp connections.cpp playsession.cpp preferences.cpp sessionwatch.cpp
        settings.cpp shipsession.cpp timeline.cpp workspace.cpp
    LINKS es_shapes es_ship
)
