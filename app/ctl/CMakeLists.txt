add_executable(envctl
    benchcommand.cpp collectcommand.cpp deploycommand.cpp doctorcommand.cpp episodecommands.cpp evalcommand.cpp
    initcommand.cpp inspectoutput.cpp main.cpp playcommand.cpp replaycommand.cpp runoutput.cpp runscommand.cpp
    servecommand.cpp shipcommands.cpp shipoutput.cpp spacecommands.cpp terminal.cpp testcommand.cpp
    mcpcommand.cpp regradecommand.cpp showcommand.cpp taskscommand.cpp trainercommand.cpp validatecommand.cpp
)
target_link_libraries(envctl PRIVATE es_host es_agent es_devtools es_doctor es_resources)
# As the layers are, or GCC refuses their precompiled header.
target_compile_options(envctl PRIVATE -fPIC)
envstudio_precompile(envctl)
