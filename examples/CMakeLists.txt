find_package(ZLIB REQUIRED)

add_executable(demo fashion_mnist/train.c fashion_mnist/dataset.c)
set_target_properties(demo PROPERTIES UNITY_BUILD OFF)
target_link_libraries(demo PRIVATE tapeline::tapeline ZLIB::ZLIB m)
target_compile_definitions(demo PRIVATE _POSIX_C_SOURCE=200809L)  # for clock_gettime
target_compile_options(demo PRIVATE -Wpedantic)
add_dependencies(demo ${TAPELINE_MODULES})

add_executable(pendulum pendulum.c)
target_link_libraries(pendulum PRIVATE tapeline::tapeline m)
target_compile_options(pendulum PRIVATE -Wpedantic)
add_dependencies(pendulum ${TAPELINE_MODULES})

# Each of these is also a project of its own, for an installed library.
add_subdirectory(backend)
add_subdirectory(cpp)
add_subdirectory(op_plugin)

find_package(NLopt QUIET)
if(NLopt_FOUND)
  add_executable(nlopt_example nlopt.c)
  target_link_libraries(nlopt_example PRIVATE tapeline::tapeline NLopt::nlopt)
endif()
