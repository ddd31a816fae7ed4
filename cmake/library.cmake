# The libraries, all from one set of objects:
#   sinew::sinew, sinew::shared   what users link; only sinew_ symbols are visible
#   sinew_support                 src/base and src/codec, for the apps
#   sinew_library                 everything with every symbol visible, for the tests

# A *_kernel.c file is written once over base/lanes.h, and compiled again for each of these.
set(vector_widths "")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(vector_widths AVX2)
  # gcc cannot align the stack of Windows for the widest registers.
  if(NOT WIN32)
    list(APPEND vector_widths AVX512)
  endif()
endif()
set(AVX2_flags -mavx2)
set(AVX512_flags -mavx512vl -mavx512dq -mavx512bw)
# On Windows gcc spills wide registers with aligned moves, to a stack that it aligns only to 16 bytes.
set(spill_flags "$<$<AND:$<BOOL:${WIN32}>,$<C_COMPILER_ID:GNU>>:-Wa,-muse-unaligned-vector-move>")

# sinew_compile(<name> <source>...) makes the object library <name>, and lists its objects in <name>_objects.
function(sinew_compile name)
  add_library(${name} OBJECT ${ARGN})
  set(objects $<TARGET_OBJECTS:${name}>)
  list(FILTER ARGN INCLUDE REGEX "_kernel\\.c$")
  foreach(width IN LISTS vector_widths)
    target_compile_definitions(${name} PRIVATE SINEW_HAS_${width})
    if(ARGN)
      add_library(${name}_${width} OBJECT ${ARGN})
      target_compile_options(${name}_${width} PRIVATE ${${width}_flags} ${spill_flags})
      target_compile_definitions(${name}_${width} PRIVATE LANES_${width})
      list(APPEND objects $<TARGET_OBJECTS:${name}_${width}>)
    endif()
  endforeach()
  set(${name}_objects ${objects} PARENT_SCOPE)
endfunction()

file(GLOB_RECURSE library_files CONFIGURE_DEPENDS library/*.jsonc)
sinew_embed(library_source embedded_library ${PROJECT_SOURCE_DIR}/library ${library_files})
sinew_sources(base_sources src/base/*.c src/codec/*.c)
sinew_sources(core_sources src/*.c)
list(REMOVE_ITEM core_sources ${base_sources})
sinew_compile(sinew_base ${base_sources})
sinew_compile(sinew_core ${core_sources} ${library_source})

# Plain flags, so that the installed CMake package and sinew.pc need to find nothing.
set(system_libraries "")
if(NOT WIN32)
  set(system_libraries -pthread -lm)
endif()

add_library(sinew_support STATIC ${sinew_base_objects})
add_library(sinew_library STATIC ${sinew_base_objects} ${sinew_core_objects})
target_link_libraries(sinew_support PUBLIC ${system_libraries})
target_link_libraries(sinew_library PUBLIC ${system_libraries})

# Joined into one object, the files no longer need each other's symbols, and a game may have a `fail` of its own.
set(sealed_object ${PROJECT_BINARY_DIR}/generated/sinew${CMAKE_C_OUTPUT_EXTENSION})
if(CMAKE_CONFIGURATION_TYPES)
  set(sealed_object ${PROJECT_BINARY_DIR}/generated/sinew-$<CONFIG>${CMAKE_C_OUTPUT_EXTENSION})
endif()
add_custom_command(
  OUTPUT ${sealed_object}
  COMMAND ${CMAKE_LINKER} -r --whole-archive $<TARGET_FILE:sinew_library> -o ${sealed_object}
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=sinew_* --remove-section=.group ${sealed_object}
  DEPENDS sinew_library
  COMMENT "Hiding every symbol but sinew_*"
  VERBATIM)
add_custom_target(sinew_sealed DEPENDS ${sealed_object})

add_library(sinew_static STATIC ${sealed_object})
add_library(sinew_shared SHARED ${sealed_object})
foreach(target sinew_static sinew_shared)
  add_dependencies(${target} sinew_sealed)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME sinew LINKER_LANGUAGE C)
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(${target} PRIVATE ${system_libraries})
endforeach()
set_target_properties(sinew_static PROPERTIES EXPORT_NAME sinew)
set_target_properties(sinew_shared PROPERTIES EXPORT_NAME shared VERSION ${PROJECT_VERSION}
                                              SOVERSION ${PROJECT_VERSION_MAJOR})
if(WIN32)
  set_target_properties(sinew_shared PROPERTIES PREFIX "")
endif()
add_library(sinew::sinew ALIAS sinew_static)
add_library(sinew::shared ALIAS sinew_shared)
