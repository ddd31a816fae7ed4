cmake_minimum_required(VERSION 3.21)
project(game C)

# Settings that games choose, and that must not change what Sinew builds.
set(CMAKE_C_STANDARD 99)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_UNITY_BUILD ON)
add_compile_options(-ffast-math)

include(FetchContent)
FetchContent_Declare(sinew GIT_REPOSITORY ${SINEW_GIT_URL} GIT_TAG main)
FetchContent_MakeAvailable(sinew)

add_executable(game ../game.c)
target_link_libraries(game PRIVATE sinew::sinew)
