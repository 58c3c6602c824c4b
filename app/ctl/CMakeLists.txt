add_executable(envctl
    episodecommands.cpp initcommand.cpp main.cpp playcommand.cpp replaycommand.cpp shipcommands.cpp targetrun.cpp
)
target_link_libraries(envctl PRIVATE es_host es_ship es_resources)
