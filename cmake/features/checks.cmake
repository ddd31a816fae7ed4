option(SINEW_FUZZ "Build the libFuzzer target (needs clang; see tests/long/fuzz.sh)" OFF)

# tests/fuzz/readers.c stands in for these, so that no path in a fuzzed input reaches the disk.
set(sinew_wraps os_file_size os_file_read os_path_resolve)
list(TRANSFORM sinew_wraps PREPEND LINKER:--wrap=${internal_prefix})

if(SINEW_TESTS)
  # Any test may run the program, through tests/support/program.h.
  add_dependencies(test_support sinew)
  target_sources(test_fuzz_cases PRIVATE tests/fuzz/readers.c)
  target_link_options(test_fuzz_cases PRIVATE ${sinew_wraps})

  # A locale with a decimal comma, made here so that the machine need not have one installed.
  add_custom_command(OUTPUT locale COMMAND ${CMAKE_COMMAND} -E make_directory locale
                     COMMAND localedef -i de_DE -f ISO-8859-1 locale/comma || true)
  add_custom_target(comma_locale DEPENDS locale)
  add_dependencies(test_safe_input comma_locale)
  target_compile_definitions(test_safe_input PRIVATE LOCALE_DIR="${PROJECT_BINARY_DIR}/locale")
  if(SINEW_SANITIZE)
    target_compile_definitions(test_safe_input PRIVATE SINEW_SANITIZED)
  endif()
endif()

if(SINEW_FUZZ)
  target_compile_options(sinew_base PRIVATE -fsanitize=fuzzer-no-link)
  target_compile_options(sinew_core PRIVATE -fsanitize=fuzzer-no-link)
  add_executable(fuzz tests/fuzz/target.c tests/fuzz/readers.c)
  target_include_directories(fuzz PRIVATE tests)
  target_link_libraries(fuzz PRIVATE sinew_library)
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer ${sinew_wraps})
endif()
