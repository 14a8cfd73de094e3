# libtapeline_graphdef.so, the only user of protobuf.
find_package(Protobuf REQUIRED)

set(messages ${CMAKE_CURRENT_BINARY_DIR}/graph.pb.cc ${CMAKE_CURRENT_BINARY_DIR}/graph.pb.h)
add_custom_command(OUTPUT ${messages} DEPENDS graph.proto
  COMMAND protobuf::protoc --proto_path=${PROJECT_SOURCE_DIR} --cpp_out=${PROJECT_BINARY_DIR}
          ${CMAKE_CURRENT_SOURCE_DIR}/graph.proto)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(tapeline_graphdef MODULE ${sources} ${messages})
set_target_properties(tapeline_graphdef PROPERTIES CXX_VISIBILITY_PRESET hidden
  LINK_DEPENDS ${PROJECT_SOURCE_DIR}/backends/exports.map)
target_include_directories(tapeline_graphdef PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
target_link_libraries(tapeline_graphdef PRIVATE tapeline::tapeline protobuf::libprotobuf)
target_link_options(tapeline_graphdef PRIVATE
  -Wl,--version-script=${PROJECT_SOURCE_DIR}/backends/exports.map)
