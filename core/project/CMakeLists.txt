envstudio_layer(project
    SOURCES
        dockerfile.cpp gymsource.cpp levelfile.cpp levelset.cpp nativeloader.cpp openappfile.cpp openapptasks.cpp project.cpp repoid.cpp rewardrules.cpp
        target.cpp yamlfile.cpp
    LINKS
        es_server es_envs es_openapp $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>
)
