# Compiler settings shared by every target.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# No layer has generated headers, so moc need not wait for the layers below to be built.
set(CMAKE_AUTOGEN_ORIGIN_DEPENDS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

# Parsing Qt and nlohmann costs more than compiling any one of our files, so files share that cost.
option(CMAKE_UNITY_BUILD "Compile sources in batches" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)

find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # Without these, ccache caches nothing that uses a precompiled header.
    set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros CCACHE_DEPEND=1 ${CCACHE_PROGRAM})
endif()

add_compile_options(-Wall -Wextra -Wpedantic $<$<BOOL:${ENVSTUDIO_WERROR}>:-Werror>)
# In a unity build, GCC takes every source for a header, and warns of each lambda in a coroutine's frame.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
add_link_options(LINKER:--as-needed)

# envstudio_precompile(TARGET) shares the parsing of the headers that nearly every batch includes.
function(envstudio_precompile target)
    if(target STREQUAL es_base)
        target_precompile_headers(${target} PRIVATE
            <QCoreApplication> <QDateTime> <QDir> <QHostAddress> <QNetworkReply> <QPointer> <QProcess>
            <QRegularExpression> <QTimer> <QUrl> <nlohmann/json.hpp> <tl/expected.hpp>
        )
    else()
        target_precompile_headers(${target} REUSE_FROM es_base)
    endif()
endfunction()

# envstudio_layer(NAME [COLD] SOURCES ... LINKS ...) defines the static library es_NAME. A COLD layer has no
# hot loop, and compiles a fifth faster for being optimised less.
function(envstudio_layer name)
    cmake_parse_arguments(ARG "COLD" "" "SOURCES;LINKS" ${ARGN})
    add_library(es_${name} STATIC ${ARG_SOURCES})
    # From GCC 13 on, a lower level could not use the precompiled header.
    if(ARG_COLD AND NOT (CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13))
        target_compile_options(es_${name} PRIVATE $<$<CONFIG:Release>:-O1>)
    endif()
    set_target_properties(es_${name} PROPERTIES AUTOMOC ON)
    target_include_directories(es_${name} PUBLIC ${PROJECT_SOURCE_DIR})
    target_link_libraries(es_${name} PUBLIC ${ARG_LINKS})
    envstudio_precompile(es_${name})
endfunction()

# envstudio_embed(TARGET NAME BASE FILES...) makes each file readable as :/NAME/<path below BASE>.
function(envstudio_embed target name base)
    set(entries "")
    set(paths "")
    foreach(file ${ARGN})
        get_filename_component(path ${file} ABSOLUTE BASE_DIR ${base})
        file(RELATIVE_PATH alias ${base} ${path})
        string(REPLACE "&" "&amp;" escaped ${path})
        string(APPEND entries "<file alias=\"${alias}\">${escaped}</file>\n")
        list(APPEND paths ${path})
    endforeach()
    set(qrc ${CMAKE_CURRENT_BINARY_DIR}/${name}.qrc)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/qrc_${name}.cpp)
    file(CONFIGURE OUTPUT ${qrc} CONTENT "<RCC><qresource prefix=\"/${name}\">\n@entries@</qresource></RCC>\n" @ONLY)
    add_custom_command(OUTPUT ${source} COMMAND Qt6::rcc --name ${name} --output ${source} ${qrc}
                       DEPENDS ${qrc} ${paths} VERBATIM)
    set_source_files_properties(${source} PROPERTIES
        SKIP_UNITY_BUILD_INCLUSION ON SKIP_AUTOGEN ON SKIP_PRECOMPILE_HEADERS ON)
    target_sources(${target} PRIVATE ${source})
endfunction()
