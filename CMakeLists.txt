cmake_minimum_required(VERSION 3.21)
file(STRINGS include/sinew.h version REGEX "^#define SINEW_VERSION ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/sinew.h)
project(sinew VERSION ${version} LANGUAGES C
        DESCRIPTION "Compiles a short text file into a rigged, textured and animated glTF creature")

if(MSVC)
  message(FATAL_ERROR "Sinew needs the C extensions of gcc or clang; for Windows use mingw-w64. See docs/install.md")
endif()

set(standalone OFF)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CROSSCOMPILING)
  set(standalone ON)
endif()
include(CMakeDependentOption)
option(SINEW_PICTURES "Build the commands sheet and film (needs the headers of EGL, OpenGL and stb)" ${standalone})
cmake_dependent_option(SINEW_EDITOR "Build the command view (needs npm and civetweb's header)" ${standalone}
                       SINEW_PICTURES OFF)
option(SINEW_TESTS "Build the tests (needs cmocka, and the options above)" OFF)
option(SINEW_WERROR "Treat warnings as errors" OFF)
set(SINEW_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
else()
  # A parent project builds only what it links or asks for.
  set_property(DIRECTORY PROPERTY EXCLUDE_FROM_ALL ON)
endif()

include(cmake/flags.cmake)
include(cmake/embed.cmake)
include(cmake/prefix.cmake)
include(cmake/library.cmake)
include(cmake/program.cmake)

if(SINEW_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

file(GLOB features CONFIGURE_DEPENDS cmake/features/*.cmake)
foreach(feature IN LISTS features)
  include(${feature})
endforeach()

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/install.cmake)
endif()
