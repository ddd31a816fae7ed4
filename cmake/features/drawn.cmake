# The first trees of tests/long/drawn.sh. Under the sanitizers they would only repeat test_balls, slowly.
if(SINEW_TESTS AND NOT SINEW_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME test_drawn COMMAND python3 ${PROJECT_SOURCE_DIR}/tests/long/drawn.py sweep 1 16 --least 100 --jobs 1
                                   --verbose --program $<TARGET_FILE:sinew>)
endif()
