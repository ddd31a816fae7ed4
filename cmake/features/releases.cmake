# Each folder in tests/release holds a release's header, a caller written against it, and files that it read or made.
if(NOT SINEW_TESTS)
  return()
endif()
file(GLOB releases CONFIGURE_DEPENDS tests/release/*)
foreach(folder IN LISTS releases)
  get_filename_component(release ${folder} NAME)
  add_executable(caller_${release} ${folder}/caller.c)
  target_link_libraries(caller_${release} PRIVATE sinew::shared m)
  add_test(NAME test_caller_${release} COMMAND caller_${release} WORKING_DIRECTORY ${folder})
  add_test(NAME test_files_${release}
           COMMAND bash ${PROJECT_SOURCE_DIR}/tests/test_release.sh $<TARGET_FILE:sinew> ${folder})
endforeach()
