# What tests/long/autorig.py measures with.
if(SINEW_TESTS)
  add_executable(autorig_probe tests/long/autorig.c)
  target_link_libraries(autorig_probe PRIVATE sinew_library)
endif()
