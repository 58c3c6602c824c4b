envstudio_layer(trainer
    SOURCES trainerfiles.cpp trainerjob.cpp
    LINKS es_eval
)
