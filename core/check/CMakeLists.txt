envstudio_layer(check
    SOURCES
        catalogue.cpp checkjob.cpp protocol/clientcheck.cpp declarations.cpp static/deploychecks.cpp behaviour/determinismchecks.cpp
        evidence.cpp checkrun.cpp behaviour/exploring.cpp fix.cpp behaviour/growthchecks.cpp rewards/incentivechecks.cpp
        behaviour/isolationchecks.cpp reportbuilder.cpp protocol/legalchecks.cpp static/manifestchecks.cpp stepfailures.cpp player.cpp static/pythonchecks.cpp
        behaviour/taskspread.cpp behaviour/repeater.cpp report.cpp reportformats.cpp protocol/routechecks.cpp static/ruleschecks.cpp protocol/sessionchecks.cpp protocol/startchecks.cpp protocol/statechecks.cpp
        envundertest.cpp envundertesthost.cpp survey.cpp protocol/toolchecks.cpp protocol/turnchecks.cpp behaviour/rundivergence.cpp
        audit/answers.cpp audit/answerscript.cpp audit/audit.cpp audit/auditrun.cpp audit/episodeprobes.cpp audit/leaktally.cpp audit/probechecks.cpp
        audit/probing.cpp audit/referencechecks.cpp audit/references.cpp audit/solution.cpp audit/solutionsearch.cpp
        audit/storedrollouts.cpp audit/tasksetchecks.cpp audit/wronganswers.cpp audit/wrongprograms.cpp audit/probeanswers.cpp audit/duplicates.cpp htmlreport.cpp
    LINKS es_eval
)
find_package(GSL REQUIRED)
target_link_libraries(es_check PRIVATE GSL::gsl)
# dtl 1.20 has an error in a template that nobody instantiates.
target_compile_options(es_check PRIVATE
    "$<$<CXX_COMPILER_ID:Clang>:-fdelayed-template-parsing;-Wno-delayed-template-parsing-in-cxx20>")
