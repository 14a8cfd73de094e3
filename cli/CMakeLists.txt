# The `tapeline` command, which uses only the C ABI.
add_executable(tapeline_cli arguments.cc bench.cc commands.cc main.cc)
target_include_directories(tapeline_cli PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(tapeline_cli PRIVATE $<$<CONFIG:Release>:-Os>)
target_link_libraries(tapeline_cli PRIVATE tapeline::tapeline)
set_target_properties(tapeline_cli PROPERTIES OUTPUT_NAME tapeline)
if(TAPELINE_MODULES)
  add_dependencies(tapeline_cli ${TAPELINE_MODULES})
endif()
