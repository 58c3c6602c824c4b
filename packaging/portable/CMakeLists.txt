# The portable envhost, which Ship puts into images. It takes its libraries' licences from Debian's packages.

add_executable(has-versions hasversions.c)
set_target_properties(has-versions PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec UNITY_BUILD OFF)
target_compile_definitions(has-versions PRIVATE _GNU_SOURCE)
target_link_libraries(has-versions PRIVATE ${CMAKE_DL_LIBS})

find_program(PATCHELF_PROGRAM patchelf)
find_program(DPKG_QUERY_PROGRAM dpkg-query)
if(NOT PATCHELF_PROGRAM OR NOT DPKG_QUERY_PROGRAM OR CMAKE_BUILD_TYPE STREQUAL "Debug")
    return()
endif()

set(archive ${PROJECT_BINARY_DIR}/share/envstudio/runtime/envhost-${CMAKE_SYSTEM_PROCESSOR}.tar.gz)
add_custom_command(OUTPUT ${archive}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/envhost.sh ${PROJECT_BINARY_DIR} ${archive}
    DEPENDS envhost has-versions bundle.sh envhost.sh launcher.sh ../runtime/copy-libraries.sh
    VERBATIM
)
add_custom_target(portable_envhost ALL DEPENDS ${archive})
install(FILES ${archive} DESTINATION share/envstudio/runtime)
