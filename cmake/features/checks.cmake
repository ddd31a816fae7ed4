# Any test may run the program, through tests/support/program.h.
if(SINEW_TESTS)
  add_dependencies(test_support sinew)
endif()
