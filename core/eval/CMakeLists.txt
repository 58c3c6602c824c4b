find_package(GSL REQUIRED)

envstudio_layer(eval
    SOURCES
        endpoint.cpp evalconfig.cpp evaljob.cpp evalrun.cpp exportjob.cpp fingerprint.cpp rolloutworker.cpp outcome.cpp
        probe.cpp resettasks.cpp returnbins.cpp rolloutpush.cpp rollouts.cpp runcomparison.cpp runengine.cpp
        runepisodes.cpp runheader.cpp runreport.cpp runsettings.cpp scores.cpp speedjob.cpp speedround.cpp trajectorywriter.cpp tracker.cpp
    LINKS es_contents es_policy
)
target_link_libraries(es_eval PRIVATE GSL::gsl)
