# The command. It links the library as any game does, so it cannot reach a symbol that is not public.
sinew_sources(program_sources apps/cli/*.c)
if(NOT SINEW_PICTURES)
  list(FILTER program_sources EXCLUDE REGEX "/command_(sheet|film)\\.c$")
endif()
if(NOT SINEW_EDITOR)
  list(FILTER program_sources EXCLUDE REGEX "/command_view\\.c$")
endif()

# Each apps/cli/command_NAME.c defines one command, and commands.inc lists them.
string(REGEX MATCHALL "/command_[a-z]+\\.c" commands "${program_sources}")
list(TRANSFORM commands REPLACE "/command_([a-z]+)\\.c" "COMMAND(\\1)\n")
string(JOIN "" commands ${commands})
file(CONFIGURE OUTPUT generated/commands.inc CONTENT "${commands}")

add_executable(sinew ${program_sources})
target_include_directories(sinew PRIVATE apps ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(sinew PRIVATE sinew::sinew sinew_support)
set_target_properties(sinew PROPERTIES EXPORT_NAME command)
add_executable(sinew::command ALIAS sinew)
if(WIN32)
  target_link_options(sinew PRIVATE -municode)
endif()
