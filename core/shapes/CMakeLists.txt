envstudio_layer(shapes
    SOURCES
        board.cpp captions.cpp chess.cpp document.cpp field.cpp gridscene.cpp moves.cpp picture.cpp position.cpp
        records.cpp trail.cpp vectors.cpp views.cpp
    LINKS es_episode es_project
)
