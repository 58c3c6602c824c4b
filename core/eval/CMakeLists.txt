find_package(GSL REQUIRED)

envstudio_layer(eval
    SOURCES
        estimate.cpp regrader.cpp regradereport.cpp runtasks.cpp taskreport.cpp taskscores.cpp
        evalconfig.cpp evaljob.cpp evalrun.cpp exportjob.cpp fingerprint.cpp rolloutworker.cpp outcome.cpp
        probe.cpp resettasks.cpp returnbins.cpp rolloutpush.cpp rollouts.cpp runcaptions.cpp runcomparison.cpp runengine.cpp
        runepisodes.cpp runheader.cpp runreport.cpp runsettings.cpp scores.cpp speedjob.cpp speedround.cpp trajectorywriter.cpp tracker.cpp
    LINKS es_contents es_policy es_tasks
)
target_link_libraries(es_eval PRIVATE GSL::gsl)
