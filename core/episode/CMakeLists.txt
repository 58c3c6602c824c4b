envstudio_layer(episode
    SOURCES
        compare.cpp csvexport.cpp episode.cpp episodefile.cpp fieldpath.cpp journal.cpp testepisode.cpp library.cpp
        linescanner.cpp profile.cpp pythonexport.cpp randomplay.cpp recorder.cpp replay.cpp runtimeplan.cpp secrets.cpp snapshotwriter.cpp statepatch.cpp
        turn.cpp
    LINKS es_client
)
