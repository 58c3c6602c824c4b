envstudio_layer(shapes
    SOURCES
        board.cpp captions.cpp chess.cpp document.cpp field.cpp gridscene.cpp listchanges.cpp moves.cpp overview.cpp
        pageactions.cpp picture.cpp position.cpp records.cpp resetarguments.cpp rewardparts.cpp textparts.cpp trail.cpp
        transcript.cpp vectors.cpp views.cpp webpage.cpp wheelgesture.cpp winning.cpp
    LINKS es_episode es_project
)
