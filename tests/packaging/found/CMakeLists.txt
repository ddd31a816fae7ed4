cmake_minimum_required(VERSION 3.21)
project(game C)
add_executable(game ../game.c)
add_executable(game_shared ../game.c)

find_package(sinew REQUIRED)
target_link_libraries(game PRIVATE sinew::sinew)
target_link_libraries(game_shared PRIVATE sinew::shared)

add_custom_command(
  OUTPUT goblin.glb
  COMMAND sinew::command build ${PROJECT_SOURCE_DIR}/goblin.jsonc -o goblin.glb --depfile goblin.d
  DEPFILE goblin.d)
add_custom_target(creatures ALL DEPENDS goblin.glb)
