envstudio_layer(trainer COLD
    SOURCES trainerfiles.cpp trainerjob.cpp
    LINKS es_eval
)
