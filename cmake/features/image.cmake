# src/io/image.c compiles stb_image in. The header suits every target, so a cross build takes this machine's. It is
# copied, since its folder may hold this machine's other headers too.
find_file(SINEW_STB_IMAGE stb_image.h PATHS /usr/include /usr/local/include PATH_SUFFIXES stb NO_CMAKE_FIND_ROOT_PATH
          DOC "The path of stb_image.h")
if(NOT EXISTS "${SINEW_STB_IMAGE}")
  message(FATAL_ERROR "stb_image.h is missing; install libstb-dev, or give its path as -DSINEW_STB_IMAGE=PATH")
endif()
configure_file(${SINEW_STB_IMAGE} ${PROJECT_BINARY_DIR}/generated/stb_image/stb_image.h COPYONLY)

# On a damaged JPEG its sums overflow and its shifts run long, which spoils only the pixels.
set_source_files_properties(src/io/image.c PROPERTIES COMPILE_OPTIONS
  "-isystem${PROJECT_BINARY_DIR}/generated/stb_image;-fwrapv;-fno-sanitize=shift;-Wno-unused-function")

# The tests hold the PNG writer and both readers against libpng and libjpeg. The product uses neither.
if(SINEW_TESTS)
  find_package(PNG REQUIRED)
  find_package(JPEG REQUIRED)
  target_link_libraries(test_png PRIVATE PNG::PNG)
  target_link_libraries(test_jpeg PRIVATE JPEG::JPEG)
endif()
