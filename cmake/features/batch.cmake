if(SINEW_TESTS AND TARGET sinew)
  add_test(NAME test_batch COMMAND bash ${PROJECT_SOURCE_DIR}/tests/test_batch.sh $<TARGET_FILE:sinew>)
endif()

if(SINEW_TESTS)
  target_sources(test_writing PRIVATE apps/common/system_posix.c apps/common/system_disk_posix.c
                                      apps/common/system_writing.c)
  target_link_options(test_writing PRIVATE LINKER:--wrap=disk_rename,--wrap=disk_swap,--wrap=fsync)
endif()
