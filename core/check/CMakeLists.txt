envstudio_layer(check
    SOURCES
        catalogue.cpp checkjob.cpp clientcheck.cpp declarations.cpp deploychecks.cpp determinismchecks.cpp
        evidence.cpp examination.cpp exploring.cpp fix.cpp growthchecks.cpp incentivechecks.cpp
        isolationchecks.cpp ledger.cpp legalchecks.cpp manifestchecks.cpp mishaps.cpp player.cpp pythonchecks.cpp
        repeater.cpp report.cpp reportformats.cpp routechecks.cpp ruleschecks.cpp sessionchecks.cpp statechecks.cpp
        subject.cpp subjecthost.cpp survey.cpp toolchecks.cpp turnchecks.cpp variation.cpp
    LINKS es_contents es_policy
)
