# The viewing commands. They load EGL and civetweb when they run, so the program links neither.
file(GLOB shader_files CONFIGURE_DEPENDS apps/film/shaders/*.glsl)
sinew_embed(shader_source embedded_shaders ${PROJECT_SOURCE_DIR}/apps/film/shaders ${shader_files})

file(GLOB viewing_sources CONFIGURE_DEPENDS apps/film/*.c apps/view/*.c)
add_library(sinew_viewing STATIC ${viewing_sources} ${shader_source})
target_include_directories(sinew_viewing PUBLIC apps)
target_link_libraries(sinew_viewing PUBLIC sinew_library)
if(SINEW_SANITIZE)
  target_compile_definitions(sinew_viewing PRIVATE SINEW_SANITIZED)
endif()
set_source_files_properties(apps/film/stb.c PROPERTIES COMPILE_OPTIONS "-w;-fno-sanitize=all")
target_link_libraries(sinew PRIVATE sinew_viewing)
