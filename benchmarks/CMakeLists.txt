find_package(benchmark REQUIRED)

add_executable(first_gradient first_gradient.c)
target_link_libraries(first_gradient PRIVATE tapeline::tapeline)

add_executable(c_benchmarks c_abi.cc start_up.cc)
target_include_directories(c_benchmarks PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(c_benchmarks PRIVATE FIRST_GRADIENT_PROGRAM="$<TARGET_FILE:first_gradient>")
target_link_libraries(c_benchmarks PRIVATE tapeline::tapeline benchmark::benchmark)
add_dependencies(c_benchmarks first_gradient ${TAPELINE_MODULES})

add_executable(binding_benchmarks bindings.cc)
target_link_libraries(binding_benchmarks PRIVATE tapeline::cpp benchmark::benchmark)
add_dependencies(binding_benchmarks ${TAPELINE_MODULES})

add_executable(op_timer op_timer.cc)
target_link_libraries(op_timer PRIVATE tapeline::cpp)

add_executable(scaling scaling.cc)
target_link_libraries(scaling PRIVATE tapeline::tapeline)
add_dependencies(scaling ${TAPELINE_MODULES})
