# The libraries, all from one set of objects:
#   sinew::sinew, sinew::shared   what users link; every global symbol starts with sinew_ (see prefix.cmake)
#   sinew_support                 src/base, asset, anim and io, for the apps
#   sinew_library                 the static library with its internal names, for the tests

# A *_kernel.c file is written once over base/lanes.h, and compiled again for each of these.
set(vector_widths "")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # base/dispatch.h chooses with this, and zig's runtime lacks it.
  include(CheckCSourceCompiles)
  check_c_source_compiles("int main(void) { return __builtin_cpu_supports(\"avx2\"); }" SINEW_CAN_DETECT_VECTORS)
endif()
if(SINEW_CAN_DETECT_VECTORS)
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
  target_compile_options(${name} PRIVATE ${core_names})
  set(objects $<TARGET_OBJECTS:${name}>)
  list(FILTER ARGN INCLUDE REGEX "_kernel\\.c$")
  foreach(width IN LISTS vector_widths)
    target_compile_definitions(${name} PRIVATE SINEW_HAS_${width})
    if(ARGN)
      add_library(${name}_${width} OBJECT ${ARGN})
      target_compile_options(${name}_${width} PRIVATE ${core_names} ${${width}_flags} ${spill_flags})
      target_compile_definitions(${name}_${width} PRIVATE LANES_${width})
      list(APPEND objects $<TARGET_OBJECTS:${name}_${width}>)
    endif()
  endforeach()
  set(${name}_objects ${objects} PARENT_SCOPE)
endfunction()

file(GLOB_RECURSE library_files CONFIGURE_DEPENDS library/*.jsonc)
sinew_embed(library_source embedded_library ${PROJECT_SOURCE_DIR}/library ${library_files})
sinew_sources(base_sources src/base/*.[ch] src/asset/*.[ch] src/anim/*.[ch] src/io/*.[ch])
sinew_sources(core_sources src/*.[ch])
list(REMOVE_ITEM core_sources ${base_sources})

# Only the library and its tests find the wrappers of the core's headers. An app that calls into the core asks for a
# name without the prefix, and fails to link.
sinew_wrap_headers(${PROJECT_BINARY_DIR}/prefixed/base ${base_sources})
sinew_wrap_headers(${PROJECT_BINARY_DIR}/prefixed/core ${core_sources})
include_directories(BEFORE ${PROJECT_BINARY_DIR}/prefixed/base)
set(core_names -iquote${PROJECT_BINARY_DIR}/prefixed/core)

sinew_compile(sinew_base ${base_sources})
sinew_compile(sinew_core ${core_sources} ${library_source})

# Plain flags, so that the installed CMake package and sinew.pc need to find nothing.
set(system_libraries "")
if(NOT WIN32)
  set(system_libraries -pthread -lm)
endif()

add_library(sinew_support STATIC ${sinew_base_objects})
add_library(sinew_static STATIC ${sinew_base_objects} ${sinew_core_objects})
add_library(sinew_library INTERFACE)
target_link_libraries(sinew_support PUBLIC ${system_libraries})
target_link_libraries(sinew_library INTERFACE sinew_static)
target_compile_options(sinew_library INTERFACE ${core_names})

if(WIN32)
  # With dllexport in the static library, every game would export Sinew's functions. So the files that define them are
  # compiled again for the DLL, which takes the rest from the static library.
  set(public_sources "")
  foreach(source IN LISTS core_sources)
    file(STRINGS ${source} definitions REGEX "^[a-z][^(=]*[ *]sinew_[a-z0-9_]+\\(")
    if(definitions)
      list(APPEND public_sources ${source})
    endif()
  endforeach()
  sinew_compile(sinew_exports ${public_sources})
  target_compile_definitions(sinew_exports PRIVATE SINEW_BUILDING_DLL)
  add_library(sinew_shared SHARED ${sinew_exports_objects})
  target_link_libraries(sinew_shared PRIVATE sinew_static)
  target_compile_definitions(sinew_shared INTERFACE SINEW_DLL)
else()
  add_library(sinew_shared SHARED ${sinew_base_objects} ${sinew_core_objects})
endif()

foreach(target sinew_static sinew_shared)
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
