# Gives every internal symbol a prefix, so that a game may have a `fail` of its own while the sources keep short names.
#
# Each header in src gets a wrapper of the same name, earlier on the include path. The wrapper tells the compiler what
# to call the header's functions and data in object files, and then includes it. A wrapper is rewritten only when its
# own header's names change, so an edit rebuilds no more than it would without.
set(internal_prefix sinew_internal_)

# sinew_declared_names(<variable> <header>) lists the functions and data that the header declares and does not define.
# It relies on clang-format: a declaration at file scope starts in the first column, and nothing else in it does.
function(sinew_declared_names variable header)
  file(READ ${header} text)
  string(REGEX REPLACE "/\\*[^*]*\\*+([^/*][^*]*\\*+)*/|//[^\n]*" "" text "\n${text}")
  # Square brackets would upset CMake's lists.
  string(REGEX REPLACE "\\[[^]]*\\]" "" text "${text}")
  string(REPLACE ";" "@" text "${text}")
  string(REGEX MATCHALL "\n[A-Za-z_][^@{}#]*@" declarations "${text}")
  list(FILTER declarations EXCLUDE REGEX "^\n(typedef|static|_Static_assert)[ (]")
  set(name "[a-z][A-Za-z0-9_]*")
  set(names "")
  foreach(declaration IN LISTS declarations)
    if(declaration MATCHES "^\nDECLARE_KERNEL\\([^,]*,[ \n]+(${name})")
      list(APPEND names ${CMAKE_MATCH_1}_portable ${CMAKE_MATCH_1}_avx2 ${CMAKE_MATCH_1}_avx512)
    elseif(declaration MATCHES "[ *\n](${name})\\(")
      list(APPEND names ${CMAKE_MATCH_1})
    elseif(declaration MATCHES "^\nextern ")
      string(REGEX MATCHALL "[A-Za-z0-9_]+[,@]" data "${declaration}")
      list(TRANSFORM data REPLACE "[,@]" "")
      list(APPEND names ${data})
    endif()
  endforeach()
  set(${variable} ${names} PARENT_SCOPE)
endfunction()

# sinew_wrap_headers(<folder> <file>...) makes the folder hold a wrapper for each header among the files, and no other.
function(sinew_wrap_headers folder)
  list(FILTER ARGN INCLUDE REGEX "\\.h$")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  file(GLOB_RECURSE stale ${folder}/*.h)
  foreach(header IN LISTS ARGN)
    file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR}/src ${header})
    sinew_declared_names(lines ${header})
    list(TRANSFORM lines REPLACE ".+" "#pragma redefine_extname \\0 ${internal_prefix}\\0\n")
    string(JOIN "" pragmas ${lines})
    string(MAKE_C_IDENTIFIER "SINEW_PREFIXED_${path}" guard)
    file(CONFIGURE OUTPUT ${folder}/${path}
         CONTENT "#ifndef ${guard}\n#define ${guard}\n${pragmas}#endif\n#include_next \"${path}\"\n")
    list(REMOVE_ITEM stale ${folder}/${path})
  endforeach()
  if(stale)
    file(REMOVE ${stale})
  endif()
endfunction()
