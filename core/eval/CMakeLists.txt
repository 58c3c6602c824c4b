find_package(GSL REQUIRED)
find_package(simdjson REQUIRED)

envstudio_layer(eval
    SOURCES
        evalconfig.cpp evaljob.cpp evalrun.cpp exportjob.cpp fingerprint.cpp lane.cpp outcome.cpp probe.cpp
        rolloutpush.cpp rollouts.cpp runcomparison.cpp runengine.cpp runepisodes.cpp runheader.cpp runreport.cpp
        runsettings.cpp scores.cpp tape.cpp
    LINKS es_policy es_runner
)
target_link_libraries(es_eval PRIVATE GSL::gsl simdjson::simdjson)
