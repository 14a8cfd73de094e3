# libtapeline_graphdef.so, the only user of protobuf.
find_package(Protobuf REQUIRED)

set(messages ${CMAKE_CURRENT_BINARY_DIR}/graph.pb.cc ${CMAKE_CURRENT_BINARY_DIR}/graph.pb.h)
add_custom_command(OUTPUT ${messages} DEPENDS graph.proto
  COMMAND protobuf::protoc --proto_path=${PROJECT_SOURCE_DIR} --cpp_out=${PROJECT_BINARY_DIR}
          ${CMAKE_CURRENT_SOURCE_DIR}/graph.proto)

add_library(tapeline_graphdef MODULE ${messages})
# Protobuf's headers are long, so each folder is compiled as one.
foreach(folder . import import/rules export export/forms)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cc)
  target_sources(tapeline_graphdef PRIVATE ${sources})
  string(MAKE_C_IDENTIFIER ${folder} group)
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
endforeach()
set_target_properties(tapeline_graphdef PROPERTIES
  UNITY_BUILD_MODE GROUP CXX_VISIBILITY_PRESET hidden
  LINK_DEPENDS ${PROJECT_SOURCE_DIR}/backends/exports.map)
# The time goes by in protobuf and in the library, so this code is built to be small.
target_compile_options(tapeline_graphdef PRIVATE $<$<CONFIG:Release>:-Os>)
target_include_directories(tapeline_graphdef PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
target_link_libraries(tapeline_graphdef PRIVATE tapeline::tapeline protobuf::libprotobuf
                      absl::flat_hash_map absl::strings)
target_link_options(tapeline_graphdef PRIVATE -Wl,--as-needed
  -Wl,--version-script=${PROJECT_SOURCE_DIR}/backends/exports.map)
