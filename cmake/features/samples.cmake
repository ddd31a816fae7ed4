# The sample programs, which see only the public header, and the benchmarks.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

foreach(sample slope shore fight)
  add_executable(sample_${sample} samples/${sample}.c samples/recording.c)
  target_link_libraries(sample_${sample} PRIVATE sinew::sinew)
endforeach()

foreach(bench crowd cost)
  add_executable(bench_${bench} EXCLUDE_FROM_ALL bench/${bench}.c)
  target_link_libraries(bench_${bench} PRIVATE sinew::sinew)
endforeach()

if(TARGET test_samples)
  add_dependencies(test_samples sample_slope sample_shore sample_fight sinew)
  target_compile_definitions(test_samples PRIVATE SAMPLES_DIR="${PROJECT_BINARY_DIR}")
endif()
