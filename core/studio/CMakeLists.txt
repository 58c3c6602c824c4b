find_package(Qt6Keychain REQUIRED)

envstudio_layer(studio
    SOURCES
        check/checkmodel.cpp check/checkrows.cpp check/playedsolution.cpp connections.cpp edit/diskwatch.cpp edit/document.cpp edit/documents.cpp
        eval/evalmodel.cpp eval/inspectmodel.cpp eval/policychoice.cpp eval/runstore.cpp eval/trainermodel.cpp
        home/doctormodel.cpp home/spacebrowser.cpp hubaccount.cpp keychain.cpp play/browserchoice.cpp play/clientcode.cpp
        play/comparison.cpp play/pageplay.cpp play/playmodel.cpp play/policyplay.cpp play/preferences.cpp
        play/savedepisodes.cpp play/sessionwatch.cpp play/timeline.cpp projectchoices.cpp settings.cpp
        ship/deploymodel.cpp ship/shipchoices.cpp ship/shipmodel.cpp studio.cpp target/opener.cpp
        target/opentarget.cpp target/opentargetloop.cpp target/problemlist.cpp target/projecthost.cpp
        edit/manifestedit.cpp play/htmlpicture.cpp play/realtime.cpp
        play/taskmodel.cpp play/taskrollouts.cpp target/runlog.cpp target/testepisodes.cpp target/trustterms.cpp
        debug/breakpoints.cpp debug/debugmodel.cpp debug/debugrun.cpp edit/codeassist.cpp edit/editorproblems.cpp
        edit/languageserver.cpp edit/projectpython.cpp edit/scriptrunner.cpp edit/textcheck.cpp play/agentwatch.cpp
        target/gitclone.cpp
    LINKS es_devtools es_doctor es_operations qt6keychain
)
