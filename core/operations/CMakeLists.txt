envstudio_layer(operations COLD
    SOURCES
        bench.cpp check.cpp collect.cpp deploy.cpp evaluate.cpp field.cpp flags.cpp hubfields.cpp init.cpp
        parameterfields.cpp regrade.cpp replay.cpp ship.cpp show.cpp targetfields.cpp tasks.cpp test.cpp trainer.cpp
    LINKS es_deploy es_inspect es_scaffold es_trainer CLI11::CLI11
)
