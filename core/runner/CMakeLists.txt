find_package(tomlplusplus REQUIRED)

envstudio_layer(runner COLD
    SOURCES
        appsources.cpp compilerreport.cpp copyscope.cpp docker.cpp dockerrunner.cpp
        envhost.cpp envhostrunner.cpp folderidentity.cpp foldermirror.cpp installjob.cpp installplan.cpp
        launchplan.cpp nativerunner.cpp outputfeed.cpp packagesources.cpp pluginrunner.cpp privatecopy.cpp
        problem.cpp projectrunner.cpp pyproject.cpp pythonrunner.cpp runner.cpp runningtarget.cpp runsetup.cpp
        secretanswers.cpp secretneeds.cpp sourcewatcher.cpp spacerunner.cpp
    LINKS es_apphost es_episode es_hub tomlplusplus::tomlplusplus
)
