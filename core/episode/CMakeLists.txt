envstudio_layer(episode
    SOURCES
        compare.cpp csvexport.cpp episode.cpp episodefile.cpp fieldpath.cpp journal.cpp kept.cpp library.cpp
        linescanner.cpp pythonexport.cpp randomplay.cpp recorder.cpp replay.cpp secrets.cpp sightings.cpp statepatch.cpp
        turn.cpp
    LINKS es_client
)
