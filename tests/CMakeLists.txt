# The GoogleTest programs. `./run test` runs them, and then the Python tests beside them.
find_package(GTest REQUIRED)

# Tests spend their time in the library, so they are built for a quick build.
add_compile_options(-O0)
# The conformance program is installed, and its messages name files from the top of the sources.
add_compile_options(-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)

function(add_test_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE GTest::gtest_main)
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
endfunction()

# Unit tests, on the internal headers.
file(GLOB sources CONFIGURE_DEPENDS core/*_test.cc eager/*_test.cc gradients/*_test.cc tracing/*_test.cc)
add_test_program(unit_tests ${sources})
compile_kernels_alone(${sources})
target_link_libraries(unit_tests PRIVATE ${TAPELINE_PARTS})
target_compile_options(unit_tests PRIVATE -O1)

# The rest use the C ABI alone, on each backend that is built.
add_library(conformance_support OBJECT conformance/bodies.cc conformance/fixtures.cc conformance/handles.cc)
target_include_directories(conformance_support PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(conformance_support PUBLIC tapeline::tapeline GTest::gtest)

file(GLOB sources CONFIGURE_DEPENDS conformance/*_test.cc)
add_executable(conformance_tests conformance/main.cc ${sources})
set_target_properties(conformance_tests PROPERTIES OUTPUT_NAME tapeline-conformance)
string(REPLACE tapeline_ "" names "${TAPELINE_MODULES}")
add_test(NAME conformance_tests COMMAND conformance_tests ${names} --gtest_brief=1)
add_test(NAME example_backend COMMAND conformance_tests $<TARGET_FILE:listing> --gtest_brief=1)

add_library(heap OBJECT heap/callers.cc heap/heap.cc)
target_include_directories(heap PRIVATE ${PROJECT_SOURCE_DIR})
add_test_program(heap_tests heap/heap_test.cc $<TARGET_OBJECTS:heap>)

file(GLOB sources CONFIGURE_DEPENDS faults/*.cc)
add_test_program(fault_tests ${sources} $<TARGET_OBJECTS:heap>)
set_source_files_properties(faults/fallible_backend.cc PROPERTIES
  COMPILE_DEFINITIONS GRAPHDEF_MODULE="$<TARGET_FILE:tapeline_graphdef>")
target_link_libraries(fault_tests PRIVATE ${CMAKE_DL_LIBS})

# What these add to the process cannot be taken away, so they have a program of their own.
file(GLOB sources CONFIGURE_DEPENDS plugins/*_test.cc)
add_test_program(plugin_tests ${sources})
target_link_libraries(plugin_tests PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(plugin_tests listing moving_sum)

file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/bindings/cpp/tests/*_test.cc)
add_test_program(cpp_tests ${sources})
target_include_directories(cpp_tests PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(cpp_tests PRIVATE tapeline::cpp)
add_dependencies(cpp_tests ${TAPELINE_MODULES})

set(programs conformance_tests fault_tests heap_tests plugin_tests)
if(NOT TAPELINE_SANITIZE)
  # A sanitizer holds on to freed memory, and has the kernels for only one instruction set.
  add_test_program(soak_tests soak/soak_test.cc)
  list(APPEND programs soak_tests)
  foreach(cpu avx2 baseline)
    add_test(NAME unit_tests_${cpu} COMMAND unit_tests --gtest_brief=1)
    add_test(NAME conformance_tests_${cpu} COMMAND conformance_tests ${names} --gtest_brief=1)
    set_tests_properties(unit_tests_${cpu} conformance_tests_${cpu} PROPERTIES ENVIRONMENT TAPELINE_CPU=${cpu})
  endforeach()
endif()

foreach(program ${programs})
  target_link_libraries(${program} PRIVATE conformance_support)
  add_dependencies(${program} ${TAPELINE_MODULES})
endforeach()

add_subdirectory(fuzz)
