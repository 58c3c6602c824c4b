add_executable(envctl
    benchcommand.cpp collectcommand.cpp connectionflags.cpp deploycommand.cpp doctorcommand.cpp
    episodecommands.cpp episodeflags.cpp evalcommand.cpp evalflags.cpp hubflags.cpp initcommand.cpp
    inspectcommand.cpp main.cpp nativeeval.cpp options.cpp playcommand.cpp questions.cpp replaycommand.cpp
    runoutput.cpp runscommand.cpp servecommand.cpp shipcommands.cpp shipoutput.cpp spacecommands.cpp
    targetrun.cpp testcommand.cpp validatecommand.cpp
)
target_link_libraries(envctl PRIVATE es_host es_inspect es_scaffold es_deploy es_doctor es_resources)
# As the layers are, or GCC refuses their precompiled header.
target_compile_options(envctl PRIVATE -fPIC)
envstudio_precompile(envctl)
