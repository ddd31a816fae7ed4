# sinew-editor, which does the command view.
if(NOT SINEW_EDITOR)
  return()
endif()

# The editor's page is bundled with three.js. npm works in the build folder, so that the checkout stays clean.
find_program(NPM npm REQUIRED)
set(npm_folder ${PROJECT_BINARY_DIR}/npm)
set(npm_files ${PROJECT_SOURCE_DIR}/apps/studio/package.json ${PROJECT_SOURCE_DIR}/apps/studio/package-lock.json)
add_custom_command(
  OUTPUT ${npm_folder}/installed
  COMMAND ${CMAKE_COMMAND} -E make_directory ${npm_folder}
  COMMAND ${CMAKE_COMMAND} -E copy ${npm_files} ${npm_folder}
  COMMAND ${NPM} ci --prefix ${npm_folder} --prefer-offline --ignore-scripts --no-audit --no-fund --loglevel=error
  COMMAND ${CMAKE_COMMAND} -E touch ${npm_folder}/installed
  DEPENDS ${npm_files}
  COMMENT "Fetching three.js and esbuild with npm"
  VERBATIM)
file(GLOB page_sources CONFIGURE_DEPENDS apps/studio/page/*)
set(page_folder ${PROJECT_BINARY_DIR}/generated/page)
set(page_files ${page_folder}/index.html ${page_folder}/main.js ${page_folder}/style.css)
add_custom_command(
  OUTPUT ${page_files}
  COMMAND ${CMAKE_COMMAND} -E env NODE_PATH=${npm_folder}/node_modules ${npm_folder}/node_modules/.bin/esbuild
          index.html main.js style.css --bundle --minify --format=esm --target=es2022 --loader:.html=copy
          --tsconfig-raw={} --log-level=warning --outdir=${page_folder}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/apps/studio/page
  DEPENDS ${page_sources} ${npm_folder}/installed
  COMMENT "Bundling the editor's page"
  VERBATIM)
sinew_embed(page_source embedded_page ${page_folder} ${page_files})

sinew_sources(editor_sources apps/studio/*.c)
list(FILTER editor_sources EXCLUDE REGEX "/main\\.c$")
find_library(CIVETWEB civetweb REQUIRED)
add_library(sinew_editor STATIC ${editor_sources} ${page_source})
target_link_libraries(sinew_editor PUBLIC sinew_common ${CIVETWEB})
sinew_sibling(sinew-editor apps/studio/main.c)
target_link_libraries(sinew-editor PRIVATE sinew_editor)

if(SINEW_TESTS)
  target_link_libraries(test_amend PRIVATE sinew_editor)
endif()
