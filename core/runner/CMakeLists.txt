find_package(tomlplusplus REQUIRED)

envstudio_layer(runner
    SOURCES
        compilerreport.cpp docker.cpp dockerfile.cpp dockerrunner.cpp embeddedprogram.cpp envhost.cpp
        envhostrunner.cpp installjob.cpp installplan.cpp launcher.cpp launchplan.cpp nativerunner.cpp
        outputfeed.cpp pluginrunner.cpp projectrunner.cpp pyproject.cpp pythonrunner.cpp retirement.cpp runner.cpp
        sourcewatcher.cpp spacerunner.cpp
    LINKS es_hub tomlplusplus::tomlplusplus
)
