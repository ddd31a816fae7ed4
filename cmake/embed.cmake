# sinew_embed(<source variable> <symbol> <root> <file>...) makes a C source that holds the files
# as `const embedded_file <symbol>[]` (see base/embedded.h), each named by its path under <root>.
if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(sinew_embed source_variable symbol root)
    set(source ${PROJECT_BINARY_DIR}/generated/${symbol}.c)
    add_custom_command(
      OUTPUT ${source}
      COMMAND ${CMAKE_COMMAND} "-Dsource=${source}" "-Dsymbol=${symbol}" "-Droot=${root}" "-Dfiles=${ARGN}" -P
              ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      DEPENDS ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      COMMENT "Embedding ${symbol}"
      VERBATIM)
    set(${source_variable} ${source} PARENT_SCOPE)
  endfunction()
  return()
endif()

set(code "#include \"base/embedded.h\"\n")
set(index 0)
foreach(path IN LISTS files)
  file(READ ${path} hex HEX)
  file(RELATIVE_PATH name ${root} ${path})
  string(REGEX REPLACE "(..)" "0x\\1," hex "${hex}")
  string(APPEND code "static const uint8_t file_${index}[] = {${hex}0};\n")
  string(APPEND table "{\"${name}\", {file_${index}, sizeof file_${index} - 1}},\n")
  math(EXPR index "${index} + 1")
endforeach()
file(WRITE ${source} "${code}const embedded_file ${symbol}[] = {\n${table}{0}};\n")
