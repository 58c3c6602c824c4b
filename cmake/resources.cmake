# es_resources: the project templates, the Python launcher and adapters, and the source of envhost that is staged into build contexts.

file(GLOB_RECURSE template_files CONFIGURE_DEPENDS LIST_DIRECTORIES false resources/templates/*)
list(FILTER template_files EXCLUDE REGEX "__pycache__")

file(GLOB_RECURSE launcher_files CONFIGURE_DEPENDS resources/launcher/*.py)
file(GLOB_RECURSE inspect_files CONFIGURE_DEPENDS resources/inspect/*.py)
file(GLOB_RECURSE adapter_files CONFIGURE_DEPENDS resources/adapters/*.py resources/adapters/*.txt resources/adapters/*.yaml)
file(GLOB trainer_files CONFIGURE_DEPENDS resources/trainer/*.py resources/trainer/*.txt)
file(GLOB deploy_files CONFIGURE_DEPENDS resources/deploy/*)

set(runtime_patterns resources/web/* resources/launcher/*.py envs/openapp/*)
foreach(folder envs core/base core/schema core/server core/apphost core/project app/host)
    list(APPEND runtime_patterns ${folder}/*.h ${folder}/*.cpp ${folder}/*.def ${folder}/CMakeLists.txt)
endforeach()
file(GLOB_RECURSE runtime_files CONFIGURE_DEPENDS ${runtime_patterns})
list(REMOVE_DUPLICATES runtime_files)
list(APPEND runtime_files
    CMakeLists.txt LICENSE cmake/sdk.cmake cmake/settings.cmake envs/sdk/LICENSE
    packaging/dependencies.txt packaging/runtime/build.sh packaging/runtime/copy-libraries.sh
    packaging/runtime/install-packages.sh
)

# An object library, because nothing refers to a resource and the linker would drop it from an archive.
add_library(es_resources OBJECT)

envstudio_embed(es_resources templates ${PROJECT_SOURCE_DIR}/resources/templates ${template_files})
envstudio_embed(es_resources launcher ${PROJECT_SOURCE_DIR}/resources/launcher ${launcher_files})
envstudio_embed(es_resources inspect ${PROJECT_SOURCE_DIR}/resources/inspect ${inspect_files})
envstudio_embed(es_resources adapters ${PROJECT_SOURCE_DIR}/resources/adapters ${adapter_files})
envstudio_embed(es_resources trainer ${PROJECT_SOURCE_DIR}/resources/trainer ${trainer_files})
envstudio_embed(es_resources deploy ${PROJECT_SOURCE_DIR}/resources/deploy ${deploy_files})
envstudio_embed(es_resources logo ${PROJECT_SOURCE_DIR}/packaging/desktop org.envstudio.EnvStudio.svg)
envstudio_embed(es_resources runtime ${PROJECT_SOURCE_DIR} ${runtime_files})
