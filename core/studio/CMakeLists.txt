find_package(Qt6Keychain REQUIRED)

envstudio_layer(studio
    SOURCES
        browserchoice.cpp checksession.cpp clientcode.cpp comparison.cpp connections.cpp deploysession.cpp
        doctorsession.cpp evalsession.cpp hubaccount.cpp inspectsession.cpp keptchecks.cpp keychain.cpp pageplay.cpp
        playsession.cpp policychoice.cpp policyplay.cpp preferences.cpp problemlist.cpp projectchoices.cpp
        projecthost.cpp runlog.cpp runshelf.cpp secondcopy.cpp sessionwatch.cpp settings.cpp shipchoices.cpp
        shipsession.cpp spacebrowser.cpp timeline.cpp trustterms.cpp workspace.cpp workspaceloop.cpp
    LINKS es_inspect es_scaffold es_deploy es_doctor qt6keychain
)
