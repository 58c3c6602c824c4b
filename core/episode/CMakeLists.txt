envstudio_layer(episode
    SOURCES compare.cpp episode.cpp playing.cpp
    LINKS es_client
)
