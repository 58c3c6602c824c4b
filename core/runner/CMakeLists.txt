find_package(tomlplusplus REQUIRED)

envstudio_layer(runner
    SOURCES
        compilerreport.cpp docker.cpp dockerfile.cpp dockerrunner.cpp envhostrunner.cpp installjob.cpp
        installplan.cpp launcher.cpp launchplan.cpp nativerunner.cpp outputfeed.cpp pluginrunner.cpp
        projectrunner.cpp pyproject.cpp pythonrunner.cpp runner.cpp sourcewatcher.cpp spacerunner.cpp
        embeddedprogram.cpp
    LINKS es_hub tomlplusplus::tomlplusplus
)
