find_package(Qt6Keychain REQUIRED)

envstudio_layer(studio COLD
    SOURCES
        connections.cpp hubaccount.cpp keychain.cpp projectchoices.cpp settings.cpp studio.cpp
        check/checkmodel.cpp check/checkrows.cpp check/playedsolution.cpp
        debug/breakpoints.cpp debug/debugmodel.cpp debug/debugrun.cpp
        edit/codeassist.cpp edit/diskwatch.cpp edit/document.cpp edit/documents.cpp edit/editorproblems.cpp
        edit/languageserver.cpp edit/manifestedit.cpp edit/projectpython.cpp edit/scriptrunner.cpp
        edit/textcheck.cpp
        eval/evalmodel.cpp eval/inspectmodel.cpp eval/policychoice.cpp eval/runstore.cpp eval/trainermodel.cpp
        home/doctormodel.cpp home/spacebrowser.cpp
        play/agentwatch.cpp play/browserchoice.cpp play/clientcode.cpp play/comparison.cpp
        play/htmlpicture.cpp play/pageplay.cpp play/playmodel.cpp play/policyplay.cpp play/preferences.cpp
        play/realtime.cpp play/savedepisodes.cpp play/sessionwatch.cpp play/taskmodel.cpp
        play/taskrollouts.cpp play/timeline.cpp
        ship/deploymodel.cpp ship/shipchoices.cpp ship/shipmodel.cpp
        target/gitclone.cpp target/opener.cpp target/opentarget.cpp target/opentargetloop.cpp
        target/problemlist.cpp target/projecthost.cpp target/runlog.cpp target/testepisodes.cpp
        target/trustterms.cpp
    LINKS es_devtools es_doctor es_operations qt6keychain
)
