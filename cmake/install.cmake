# What "cmake --install" puts in place. No file names the prefix, so the folder can be moved.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(data ${CMAKE_INSTALL_DATADIR})
set(programs envstudio envctl envhost)
install(TARGETS ${programs})

install(DIRECTORY envs/sdk/include/ TYPE INCLUDE)
install(TARGETS envstudio_sdk EXPORT sdk INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT sdk NAMESPACE EnvStudio:: FILE EnvStudioConfig.cmake DESTINATION ${data}/cmake/EnvStudio)
# A plugin's source goes on compiling with every later SDK.
write_basic_package_version_file(EnvStudioConfigVersion.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES ${PROJECT_BINARY_DIR}/EnvStudioConfigVersion.cmake DESTINATION ${data}/cmake/EnvStudio)

set(application packaging/desktop/org.envstudio.EnvStudio)
install(FILES ${application}.desktop DESTINATION ${data}/applications)
install(FILES ${application}.metainfo.xml DESTINATION ${data}/metainfo)
install(FILES ${application}.svg DESTINATION ${data}/icons/hicolor/scalable/apps)

foreach(program ${programs})
    install(FILES packaging/completions/envstudio.bash DESTINATION ${data}/bash-completion/completions RENAME ${program})
    install(FILES packaging/completions/envstudio.fish DESTINATION ${data}/fish/vendor_completions.d
            RENAME ${program}.fish)
endforeach()
install(FILES packaging/completions/_envstudio DESTINATION ${data}/zsh/site-functions)

install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${data}/doc/envstudio)
install(FILES envs/sdk/LICENSE DESTINATION ${data}/doc/envstudio RENAME LICENSE.sdk)
install(FILES envs/openapp/tasks/builtin.yaml DESTINATION ${data}/doc/envstudio/envs/openapp/tasks)
install(DIRECTORY docs examples DESTINATION ${data}/doc/envstudio PATTERN __pycache__ EXCLUDE)
