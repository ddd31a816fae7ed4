# The command, and what it shares with sinew-pictures and sinew-editor. All three link the library as any game does, so
# they cannot reach a symbol that is not public.
sinew_sources(common_sources apps/common/*.c)
sinew_sources(program_sources apps/cli/*.c)
if(NOT SINEW_PICTURES)
  list(FILTER common_sources EXCLUDE REGEX "/command_(sheet|film)\\.c$")
endif()
if(NOT SINEW_EDITOR)
  list(FILTER common_sources EXCLUDE REGEX "/command_view\\.c$")
endif()

add_library(sinew_common STATIC ${common_sources})
target_include_directories(sinew_common PUBLIC apps)
target_link_libraries(sinew_common PUBLIC sinew::sinew sinew_support)

# An installed sinew finds the other two by this relative path, so that the tree can be moved.
set(libexec_from_bin ../libexec/sinew)
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_INSTALL_LIBDIR lib CACHE PATH "Libraries, under the prefix")
  include(GNUInstallDirs)
  file(RELATIVE_PATH libexec_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBEXECDIR}/sinew)
endif()
target_compile_definitions(sinew_common PRIVATE SINEW_LIBEXEC_FROM_BIN="${libexec_from_bin}")

# sinew_sibling(<name> <source>...) makes a program that sinew starts, and that is built whenever sinew is.
function(sinew_sibling name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE sinew_common)
  # A library that lacks a function then fails sinew's trial run, and not halfway through the work.
  target_link_options(${name} PRIVATE LINKER:-z,now)
  add_dependencies(sinew ${name})
  if(PROJECT_IS_TOP_LEVEL)
    install(TARGETS ${name} DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/sinew)
  endif()
endfunction()

# Each command_NAME.c defines one command, and commands.inc lists them.
string(REGEX MATCHALL "/command_[a-z]+\\.c" commands "${program_sources};${common_sources}")
list(SORT commands)
list(TRANSFORM commands REPLACE "/command_([a-z]+)\\.c" "COMMAND(\\1)\n")
string(JOIN "" commands ${commands})
file(CONFIGURE OUTPUT generated/commands.inc CONTENT "${commands}")

add_executable(sinew ${program_sources})
target_include_directories(sinew PRIVATE ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(sinew PRIVATE sinew_common)
set_target_properties(sinew PROPERTIES EXPORT_NAME command)
add_executable(sinew::command ALIAS sinew)
if(WIN32)
  target_link_options(sinew PRIVATE -municode)
endif()
