if(SINEW_TESTS AND TARGET sinew)
  add_test(NAME test_batch COMMAND bash ${PROJECT_SOURCE_DIR}/tests/test_batch.sh $<TARGET_FILE:sinew>)
endif()
