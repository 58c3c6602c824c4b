cmake_minimum_required(VERSION 3.22)
project(EnvStudio VERSION 0.1.0 LANGUAGES C CXX)

# As part of another project, through FetchContent, it gives the SDK alone, and needs no Qt.
include(cmake/sdk.cmake)
if(NOT PROJECT_IS_TOP_LEVEL)
    return()
endif()

# An image's build context holds only the folders that envhost needs (see cmake/resources.cmake).
option(ENVSTUDIO_HOST_ONLY "Build envhost and nothing else" OFF)
option(ENVSTUDIO_TESTS "Define the test programs, which need more packages" OFF)
option(ENVSTUDIO_WERROR "Treat warnings as errors" OFF)

include(cmake/settings.cmake)

find_package(Qt6 6.4 REQUIRED COMPONENTS Core Network WebSockets HttpServer)
find_package(yaml-cpp REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(simdjson REQUIRED)
find_package(tl-expected REQUIRED)
find_package(CLI11 REQUIRED)

foreach(layer base schema server apphost project)
    add_subdirectory(core/${layer})
endforeach()
add_subdirectory(envs)
add_subdirectory(envs/openapp)
add_subdirectory(app/host)

if(ENVSTUDIO_HOST_ONLY)
    return()
endif()

find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Svg DBus PrintSupport)
include(cmake/resources.cmake)

foreach(layer client hub episode shapes tasks runner devtools scaffold edit grid contents policy eval check inspect trainer ship deploy
              doctor operations agent studio)
    add_subdirectory(core/${layer})
endforeach()
add_subdirectory(widgets)
add_subdirectory(app/ctl)
add_subdirectory(app/desktop)
add_subdirectory(packaging/portable)
include(cmake/install.cmake)

if(ENVSTUDIO_TESTS)
    enable_testing()
    add_subdirectory(tests EXCLUDE_FROM_ALL)
endif()
