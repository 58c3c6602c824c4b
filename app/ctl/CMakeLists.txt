add_executable(envctl initcommand.cpp main.cpp playcommand.cpp shipcommands.cpp)
target_link_libraries(envctl PRIVATE es_host es_ship es_resources)
