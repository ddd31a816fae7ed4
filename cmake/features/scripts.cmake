if(SINEW_TESTS AND NOT SINEW_SANITIZE)
  add_test(NAME test_scripts COMMAND bash ${PROJECT_SOURCE_DIR}/tests/test_scripts.sh)
endif()
