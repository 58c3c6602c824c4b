envstudio_layer(shapes
    SOURCES
        board.cpp captions.cpp chess.cpp document.cpp field.cpp gridscene.cpp moves.cpp overview.cpp picture.cpp
        position.cpp records.cpp textparts.cpp trail.cpp vectors.cpp views.cpp
        listchanges.cpp pageactions.cpp webpage.cpp
    LINKS es_episode es_project
)
