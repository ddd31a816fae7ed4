# A seeded sample of tests/long/parts.sh. Under the sanitizers it would only repeat test_mending, slowly.
if(SINEW_TESTS AND NOT SINEW_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME test_parts COMMAND python3 ${PROJECT_SOURCE_DIR}/tests/long/parts.py --sample 3 --jobs 1 --program
                                   $<TARGET_FILE:sinew>)
endif()
