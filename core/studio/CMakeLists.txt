find_package(Qt6Keychain REQUIRED)

envstudio_layer(studio
    SOURCES
        checksession.cpp clientcode.cpp comparison.cpp connections.cpp hubaccount.cpp keptchecks.cpp keychain.cpp
        playsession.cpp preferences.cpp problemlist.cpp projectchoices.cpp projecthost.cpp runlog.cpp
        sessionwatch.cpp settings.cpp shipchoices.cpp shipsession.cpp spacebrowser.cpp timeline.cpp workspace.cpp
        workspaceloop.cpp browserchoice.cpp pageplay.cpp
        deploysession.cpp doctorsession.cpp evalsession.cpp inspectsession.cpp policychoice.cpp policyplay.cpp
        runshelf.cpp secondcopy.cpp
    LINKS es_inspect es_scaffold es_deploy es_doctor qt6keychain
)
