envstudio_layer(shapes
    SOURCES
        board.cpp captions.cpp chess.cpp document.cpp field.cpp gridscene.cpp listchanges.cpp moves.cpp overview.cpp
        pageactions.cpp picture.cpp records.cpp resetarguments.cpp rewardparts.cpp textparts.cpp trail.cpp
        transcript.cpp vectors.cpp views.cpp webpage.cpp wheelgesture.cpp winning.cpp
        changes.cpp drawing.cpp goal.cpp graph.cpp mapscene.cpp placenames.cpp places.cpp suggestions.cpp world.cpp
        worldfinder.cpp
    LINKS es_episode es_project
)
