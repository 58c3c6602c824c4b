add_executable(envctl
    episodecommands.cpp hubflags.cpp initcommand.cpp main.cpp playcommand.cpp replaycommand.cpp servecommand.cpp
    shipcommands.cpp shipoutput.cpp spacecommands.cpp targetrun.cpp testcommand.cpp validatecommand.cpp
    collectcommand.cpp evalcommand.cpp evalflags.cpp nativeeval.cpp runoutput.cpp runscommand.cpp inspectcommand.cpp
    benchcommand.cpp deploycommand.cpp doctorcommand.cpp
)
target_link_libraries(envctl PRIVATE es_host es_inspect es_scaffold es_deploy es_doctor es_resources)
