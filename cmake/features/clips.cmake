target_link_libraries(sinew_library PUBLIC ${CMAKE_DL_LIBS})

# Only Assimp's headers are used here. The library is loaded by name when an FBX is read, so nothing links to it.
option(SINEW_FBX "Read FBX clips (needs Assimp's headers)" ON)
if(SINEW_FBX AND NOT CMAKE_CROSSCOMPILING)
  find_package(assimp CONFIG QUIET)
endif()
if(SINEW_FBX AND TARGET assimp::assimp)
  get_target_property(assimp_headers assimp::assimp INTERFACE_INCLUDE_DIRECTORIES)
  target_include_directories(sinew_library SYSTEM PRIVATE ${assimp_headers})
  set_source_files_properties(src/codec/fbx.c PROPERTIES
    COMPILE_DEFINITIONS SINEW_ASSIMP_LIBRARY="libassimp.so.${assimp_VERSION_MAJOR}")
  # ASan can follow Assimp's exceptions only if the C++ runtime is there when the program starts.
  if(SINEW_SANITIZE)
    target_link_libraries(sinew_library PUBLIC -Wl,--no-as-needed -l:libstdc++.so.6)
  endif()
  if(TARGET test_support)
    target_compile_definitions(test_support PUBLIC SINEW_HAS_FBX)
  endif()
else()
  message(STATUS "FBX clips are off: they need SINEW_FBX=ON and libassimp-dev")
endif()
