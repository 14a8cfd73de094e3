add_library(fuzzed_readers OBJECT readers.cc)
target_include_directories(fuzzed_readers PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(fuzzed_readers PUBLIC tapeline::tapeline)
add_dependencies(fuzzed_readers ${TAPELINE_MODULES})

add_test_program(replay_tests replay_test.cc)
target_link_libraries(replay_tests PRIVATE fuzzed_readers)
target_compile_definitions(replay_tests PRIVATE TAPELINE_CORPUS="${PROJECT_SOURCE_DIR}/tests/files/version_1")

# Left to itself, Clang would link the C++ library before the sanitizer's, which must come first.
function(link_as_fuzzer name)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer -nostdlib++)
  target_link_libraries(${name} PRIVATE stdc++)
endfunction()

# These are built only on request, by `./run fuzz`.
set(formats graphdef graphdef_text mlir weights array)
set(readers Function Function Function Weights Array)
foreach(format reader IN ZIP_LISTS formats readers)
  add_executable(fuzz_${format} EXCLUDE_FROM_ALL entry.cc)
  target_compile_definitions(fuzz_${format} PRIVATE TAPELINE_READER=Read${reader})
  target_link_libraries(fuzz_${format} PRIVATE fuzzed_readers)
  link_as_fuzzer(fuzz_${format})
endforeach()

# Fuzzers of the ABI. As tests they replay their corpus, and try nothing new.
if(TAPELINE_SANITIZE)
  add_executable(fuzz_calls calls.cc op_table.cc)
  add_executable(fuzz_signatures signatures.cc)
  foreach(kind calls signatures)
    target_link_libraries(fuzz_${kind} PRIVATE conformance_support)
    link_as_fuzzer(fuzz_${kind})
    add_dependencies(fuzz_${kind} ${TAPELINE_MODULES})
    add_test(NAME fuzz_${kind} COMMAND fuzz_${kind} -runs=0 ${CMAKE_CURRENT_SOURCE_DIR}/corpus/${kind})
  endforeach()
endif()
