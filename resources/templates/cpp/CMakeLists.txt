cmake_minimum_required(VERSION 3.16)
project("template_name" LANGUAGES CXX)

set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# EnvStudio and the Dockerfile look for a plugin named environment.so.
add_library(environment MODULE src/environment.cpp)
set_target_properties(environment PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden)
target_compile_features(environment PRIVATE cxx_std_20)
target_compile_options(environment PRIVATE -Wall -Wextra)
target_include_directories(environment PRIVATE sdk/include)
