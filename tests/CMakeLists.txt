# The GoogleTest programs. `./run test` runs them, and then the Python tests beside them.
find_package(GTest REQUIRED)

# Tests spend their time in the library, so they are built for a quick build.
add_compile_options(-O0)

function(add_test_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE GTest::gtest_main)
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
endfunction()

# Unit tests, on the internal headers.
file(GLOB sources CONFIGURE_DEPENDS core/*_test.cc eager/*_test.cc gradients/*_test.cc tracing/*_test.cc)
add_test_program(unit_tests ${sources})
target_link_libraries(unit_tests PRIVATE ${TAPELINE_PARTS})
target_compile_options(unit_tests PRIVATE -O1)
foreach(cpu avx2 baseline)
  add_test(NAME unit_tests_${cpu} COMMAND unit_tests --gtest_brief=1)
  set_tests_properties(unit_tests_${cpu} PROPERTIES ENVIRONMENT TAPELINE_CPU=${cpu})
endforeach()

# The rest use the C ABI alone, on each backend that is built.
add_library(conformance_support OBJECT conformance/bodies.cc conformance/fixtures.cc conformance/handles.cc)
target_include_directories(conformance_support PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(conformance_support PUBLIC tapeline::tapeline GTest::gtest)

file(GLOB sources CONFIGURE_DEPENDS conformance/*_test.cc)
add_test_program(conformance_tests ${sources})
add_test_program(heap_tests heap/heap.cc heap/heap_test.cc)
list(JOIN TAPELINE_MODULES " " names)
string(REPLACE tapeline_ "" names "${names}")
set_source_files_properties(conformance/function_test.cc PROPERTIES
  COMPILE_DEFINITIONS "TAPELINE_BUILT_BACKENDS=\"${names} \"")
foreach(program conformance_tests heap_tests)
  target_link_libraries(${program} PRIVATE conformance_support)
  add_dependencies(${program} ${TAPELINE_MODULES})
endforeach()
