envstudio_layer(studio
    SOURCES captions.cpp clientcode.cpp playsession.cpp settings.cpp shapes.cpp shipsession.cpp workspace.cpp
    LINKS es_ship
)
