# es_resources: the project templates, the Python launcher, and the source of envhost that is staged into build contexts.

file(GLOB_RECURSE template_files CONFIGURE_DEPENDS LIST_DIRECTORIES false resources/templates/*)
list(FILTER template_files EXCLUDE REGEX "__pycache__")

file(GLOB_RECURSE launcher_files CONFIGURE_DEPENDS resources/launcher/*.py)

set(runtime_patterns)
foreach(folder envs core/base core/schema core/server core/project app/host)
    list(APPEND runtime_patterns ${folder}/*.h ${folder}/*.cpp ${folder}/CMakeLists.txt)
endforeach()
file(GLOB_RECURSE runtime_files CONFIGURE_DEPENDS ${runtime_patterns})
list(APPEND runtime_files
    CMakeLists.txt LICENSE cmake/settings.cmake envs/sdk/LICENSE
    packaging/dependencies.txt packaging/runtime/build.sh packaging/runtime/install-packages.sh
)

# An object library, because nothing refers to a resource and the linker would drop it from an archive.
add_library(es_resources OBJECT)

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
    set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_AUTOGEN ON)
    target_sources(${target} PRIVATE ${source})
endfunction()

envstudio_embed(es_resources templates ${PROJECT_SOURCE_DIR}/resources/templates ${template_files})
envstudio_embed(es_resources launcher ${PROJECT_SOURCE_DIR}/resources/launcher ${launcher_files})
envstudio_embed(es_resources runtime ${PROJECT_SOURCE_DIR} ${runtime_files})
