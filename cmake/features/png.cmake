# The PNG tests hold our reader and writer against libpng. The product does not use it.
if(SINEW_TESTS)
  find_package(PNG REQUIRED)
  target_link_libraries(test_png PRIVATE PNG::PNG)
endif()
