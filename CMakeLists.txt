cmake_minimum_required(VERSION 3.20)
project(sinew VERSION 0.1.0 LANGUAGES C)

option(SINEW_TESTS "Build the tests (needs cmocka)" OFF)
option(SINEW_WERROR "Treat warnings as errors" OFF)
set(SINEW_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES AND PROJECT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_FLAGS_RELEASE "-O2 -g1")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
find_package(Threads REQUIRED)

# Fused multiply-adds round differently, so without -ffp-contract=off the bytes would depend on the processor.
add_compile_options(-ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow -Wvla -Wstrict-prototypes
                    -Wmissing-prototypes -Wno-missing-field-initializers $<$<BOOL:${SINEW_WERROR}>:-Werror>)
add_compile_definitions(_POSIX_C_SOURCE=200809L)
include_directories(include src)
if(SINEW_SANITIZE)
  add_compile_options(-fsanitize=${SINEW_SANITIZE} -fno-sanitize-recover=all -g)
  add_link_options(-fsanitize=${SINEW_SANITIZE})
endif()

include(cmake/embed.cmake)
file(GLOB_RECURSE library_files CONFIGURE_DEPENDS library/*.jsonc)
sinew_embed(library_source embedded_library ${PROJECT_SOURCE_DIR}/library ${library_files})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
add_library(sinew_library STATIC ${sources} ${library_source})
set_target_properties(sinew_library PROPERTIES OUTPUT_NAME sinew)
target_include_directories(sinew_library PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(sinew_library PUBLIC Threads::Threads m)

# A *_kernel.c file is written once over base/lanes.h, and compiled again for AVX2.
list(FILTER sources INCLUDE REGEX "_kernel\\.c$")
if(sources AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_library(sinew_avx2 OBJECT ${sources})
  target_compile_options(sinew_avx2 PRIVATE -mavx2)
  target_compile_definitions(sinew_avx2 PRIVATE LANES_AVX2)
  target_sources(sinew_library PRIVATE $<TARGET_OBJECTS:sinew_avx2>)
  target_compile_definitions(sinew_library PRIVATE SINEW_HAS_AVX2)
endif()

# Each apps/cli/command_NAME.c defines one command, and commands.inc lists them.
file(GLOB app_sources CONFIGURE_DEPENDS apps/cli/*.c)
string(REGEX MATCHALL "/command_[a-z]+\\.c" commands "${app_sources}")
list(TRANSFORM commands REPLACE "/command_([a-z]+)\\.c" "COMMAND(\\1)\n")
string(JOIN "" commands ${commands})
file(CONFIGURE OUTPUT generated/commands.inc CONTENT "${commands}")
if(app_sources)
  add_executable(sinew ${app_sources})
  target_include_directories(sinew PRIVATE apps ${PROJECT_BINARY_DIR}/generated)
  target_link_libraries(sinew PRIVATE sinew_library)
endif()

if(SINEW_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

file(GLOB features CONFIGURE_DEPENDS cmake/features/*.cmake)
foreach(feature IN LISTS features)
  include(${feature})
endforeach()
