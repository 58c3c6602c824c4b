find_package(Qt6 REQUIRED COMPONENTS Test)
find_package(rapidcheck REQUIRED)
find_path(SCHEMA_SUITE_DIR type.json PATHS /usr/share/json-schema-test-suite/tests/draft7 REQUIRED)

add_library(probe_plugin MODULE support/probeplugin.cpp)
add_library(quiz_plugin MODULE support/quizplugin.cpp)
add_library(bulk_plugin MODULE bench/bulkplugin.cpp)
foreach(plugin probe_plugin quiz_plugin bulk_plugin)
    target_link_libraries(${plugin} PRIVATE EnvStudio::Sdk)
    set_target_properties(${plugin} PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endforeach()

add_executable(playbench bench/playbench.cpp)
target_link_libraries(playbench PRIVATE es_widgets es_host es_resources Qt6::Test)

add_executable(appserver envs/openapp/appserver.cpp)
target_link_libraries(appserver PRIVATE es_openapp_apps Qt6::HttpServer)

add_executable(wsload bench/wsload.c)
add_executable(bareloop bench/bareloop.c)
set_target_properties(wsload bareloop PROPERTIES C_STANDARD 11 C_EXTENSIONS ON UNITY_BUILD OFF)

# envstudio_tests(NAME LAYER SOURCES...) is one program that holds many test classes.
function(envstudio_tests name layer)
    add_executable(${name}_tests support/testmain.cpp ${ARGN})
    set_target_properties(${name}_tests PROPERTIES AUTOMOC ON)
    target_link_libraries(${name}_tests PRIVATE ${layer} es_host es_resources Qt6::Test)
    target_compile_definitions(${name}_tests PRIVATE
        TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}" SCHEMA_SUITE_DIR="${SCHEMA_SUITE_DIR}"
        TESTS_PYTHON="${PROJECT_SOURCE_DIR}/build/venv/bin/python"
    )
    # Tests are mostly run once, so compile time counts for more than their speed.
    target_compile_options(${name}_tests PRIVATE -O0)
    add_dependencies(tests ${name}_tests)
    add_dependencies(moc_outputs ${name}_tests_autogen)
endfunction()

# Only so that the compiler and clang-tidy see the templates' C++.
add_library(template_code OBJECT ../resources/templates/cpp/src/environment.cpp)
target_link_libraries(template_code PRIVATE EnvStudio::Sdk)

add_custom_target(tests DEPENDS appserver bulk_plugin envctl envhost probe_plugin quiz_plugin template_code wsload)
add_custom_target(moc_outputs)

set(fuzz_targets fuzz/targets.cpp fuzz/filetargets.cpp fuzz/replytargets.cpp fuzz/requesttargets.cpp)

envstudio_tests(core es_studio
    core/base/filestest.cpp core/base/tasktest.cpp core/operations/operationstest.cpp
    core/base/jsontest.cpp core/base/processtest.cpp core/schema/schematest.cpp envs/contracttest.cpp envs/gamestest.cpp
    envs/sdktest.cpp core/project/levelfiletest.cpp core/project/projecttest.cpp core/episode/episodetest.cpp
    core/episode/episodefiletest.cpp core/episode/librarytest.cpp core/shapes/shapestest.cpp core/ship/shipplantest.cpp
    core/ship/stagingtest.cpp core/inspect/inspectlogtest.cpp core/hub/datasettest.cpp
    core/studio/looptest.cpp core/studio/safetytest.cpp core/studio/watchtest.cpp core/studio/studiotest.cpp
    core/grid/leveledittest.cpp core/edit/textfiletest.cpp core/edit/yamledittest.cpp
    core/project/openappfiletest.cpp envs/openapp/goaltest.cpp
    core/shapes/webpagetest.cpp core/shapes/viewchoicetest.cpp fuzz/foundinputstest.cpp ${fuzz_targets}
    core/devtools/devtoolstest.cpp
)
target_link_libraries(core_tests PRIVATE rapidcheck)
envstudio_tests(network es_client
    core/client/clienttest.cpp core/server/framestest.cpp core/server/httptest.cpp core/server/operatingtest.cpp core/server/sockettest.cpp
    core/server/threadstest.cpp core/server/toolrefusaltest.cpp core/apphost/apphosttest.cpp
)
if(CMAKE_CXX_FLAGS_DEBUG MATCHES "sanitize=thread")
    target_sources(network_tests PRIVATE support/tsanqt.cpp)
    file(STRINGS support/tsanqt.cpp wrapped REGEX "__wrap_")
    list(TRANSFORM wrapped REPLACE ".*__wrap_([A-Za-z0-9_]+).*" "LINKER:--wrap=\\1")
    target_link_options(network_tests PRIVATE ${wrapped})
endif()
envstudio_tests(desktop es_widgets
    widgets/connecttest.cpp widgets/formtest.cpp widgets/savedepisodestest.cpp widgets/playtest.cpp widgets/shelltest.cpp
    widgets/viewtest.cpp widgets/maptest.cpp widgets/edittest.cpp widgets/paintertest.cpp widgets/hubtest.cpp widgets/audittest.cpp widgets/checktest.cpp
    widgets/evaltest.cpp widgets/evalkeystest.cpp widgets/taskstest.cpp widgets/policytest.cpp
    widgets/inspecttest.cpp widgets/browsertest.cpp widgets/deploytest.cpp widgets/doctortest.cpp
    widgets/assisttest.cpp widgets/debugtest.cpp widgets/programtest.cpp
)
target_link_libraries(desktop_tests PRIVATE rapidcheck)

# Each class is a test of its own, so that CTest can run them side by side.
foreach(name core network desktop)
    get_target_property(sources ${name}_tests SOURCES)
    list(FILTER sources INCLUDE REGEX "test\\.cpp$")
    foreach(source ${sources})
        file(STRINGS ${source} class REGEX "^REGISTER_TEST")
        string(REGEX MATCH "[A-Za-z]+Test" class "${class}")
        # A window takes the keyboard, so each needs a display of its own.
        add_test(NAME ${class} COMMAND ${PROJECT_SOURCE_DIR}/scripts/xvfb.sh $<TARGET_FILE:${name}_tests> ${class})
        # This only ends a hang. Sanitized, or beside the other tests, a class takes three times as long.
        set_tests_properties(${class} PROPERTIES TIMEOUT 1200 LABELS tests/${source}
                             ENVIRONMENT QTEST_FUNCTION_TIMEOUT=600000)
    endforeach()
endforeach()

# Run class by class from Python tests, which provide the images, the registry and the folders.
envstudio_tests(journey es_widgets e2e/journeytest.cpp e2e/killedtest.cpp e2e/picturestest.cpp
                e2e/replicastest.cpp e2e/trainingtest.cpp)

# The preset "fuzz" instruments every layer for this.
if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
    add_executable(fuzzer fuzz/fuzzmain.cpp ${fuzz_targets})
    target_link_libraries(fuzzer PRIVATE es_studio es_host)
    target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
else()
    add_library(fuzz_main OBJECT fuzz/fuzzmain.cpp)
    target_link_libraries(fuzz_main PRIVATE Qt6::Core)
    add_dependencies(tests fuzz_main)
endif()
