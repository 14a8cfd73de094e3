add_library(fuzzed_readers OBJECT readers.cc)
target_include_directories(fuzzed_readers PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(fuzzed_readers PUBLIC tapeline::tapeline)
add_dependencies(fuzzed_readers ${TAPELINE_MODULES})

add_test_program(replay_tests replay_test.cc)
target_link_libraries(replay_tests PRIVATE fuzzed_readers)
target_compile_definitions(replay_tests PRIVATE TAPELINE_CORPUS="${PROJECT_SOURCE_DIR}/tests/files/version_1")

# These are built only on request, and need Clang; docs/testing.md has the commands.
foreach(kind Function Weights Array)
  string(TOLOWER fuzz_${kind} name)
  add_executable(${name} EXCLUDE_FROM_ALL entry.cc)
  target_compile_definitions(${name} PRIVATE TAPELINE_READER=Read${kind})
  target_link_libraries(${name} PRIVATE fuzzed_readers)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
endforeach()
