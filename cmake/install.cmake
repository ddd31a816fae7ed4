# What `cmake --install` and the packages hold. No installed file names its own place, so the tree can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(made ${PROJECT_BINARY_DIR}/generated)
set(data_folder ${CMAKE_INSTALL_DATADIR}/sinew)
set(cmake_folder ${CMAKE_INSTALL_LIBDIR}/cmake/sinew)
set(pkgconfig_folder ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(TARGETS sinew sinew_static sinew_shared EXPORT sinew INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/ TYPE INCLUDE)
install(DIRECTORY examples DESTINATION ${data_folder})
install(DIRECTORY docs TYPE DOC)
install(FILES LICENSE README.md TYPE DOC)
if(SINEW_EDITOR)
  install(FILES ${PROJECT_BINARY_DIR}/npm/node_modules/three/LICENSE TYPE DOC RENAME LICENSE.three)
endif()
if(MINGW)
  # Parts of its runtime are linked in, and their licences ask for this notice.
  install(FILES /usr/share/doc/mingw-w64-common/copyright TYPE DOC RENAME LICENSE.mingw-w64 OPTIONAL)
endif()

install(EXPORT sinew NAMESPACE sinew:: FILE sinewConfig.cmake DESTINATION ${cmake_folder})
write_basic_package_version_file(${made}/sinewConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${made}/sinewConfigVersion.cmake DESTINATION ${cmake_folder})

file(RELATIVE_PATH up_to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
string(JOIN " " private_libraries ${system_libraries})
configure_file(packaging/sinew.pc.in ${made}/sinew.pc @ONLY)
install(FILES ${made}/sinew.pc DESTINATION ${pkgconfig_folder})

# The program describes itself, so a cross build needs a second one that runs here.
set(SINEW_HOST_PROGRAM "" CACHE FILEPATH "In a cross build, a sinew of the same version that runs on this machine")
set(describer $<TARGET_FILE:sinew>)
if(CMAKE_CROSSCOMPILING)
  set(describer ${SINEW_HOST_PROGRAM})
endif()
add_custom_target(sinew_installables ALL)
add_dependencies(sinew_installables sinew sinew_static sinew_shared)
if(describer)
  add_custom_command(
    OUTPUT ${made}/sinew.schema.json ${made}/sinew.1
    COMMAND ${describer} schema > ${made}/sinew.schema.json
    COMMAND ${PROJECT_SOURCE_DIR}/packaging/man_page.sh ${describer} > ${made}/sinew.1
    DEPENDS ${describer} packaging/man_page.sh
    COMMENT "Writing the schema and the man page"
    VERBATIM)
  target_sources(sinew_installables PRIVATE ${made}/sinew.schema.json ${made}/sinew.1)
  install(FILES ${made}/sinew.schema.json DESTINATION ${data_folder})
  if(NOT WIN32)
    install(FILES ${made}/sinew.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
    install(FILES packaging/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME sinew)
  endif()
endif()

string(TOLOWER "sinew-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" CPACK_PACKAGE_FILE_NAME)
set(CPACK_PACKAGE_CONTACT "The Sinew authors")
set(CPACK_PACKAGE_DESCRIPTION "The command, static and shared C libraries, their header, the manual and the examples.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_GENERATOR TGZ)
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(WIN32)
  set(CPACK_GENERATOR ZIP)
elseif(DPKG_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Only sheet, film and view need these, so even those that are linked are kept out of Depends.
file(CONFIGURE OUTPUT ${made}/cpack.cmake
     CONTENT "set(SHLIBDEPS_EXECUTABLE dpkg-shlibdeps -xlibegl1 -xlibopengl0 -xlibcivetweb1)\n")
set(CPACK_PROJECT_CONFIG_FILE ${made}/cpack.cmake)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "libegl1, libopengl0, libegl-mesa0, libgl1-mesa-dri, fonts-dejavu-core, ffmpeg, libcivetweb1")
include(CPack)
