# The C++ binding, which is only headers. Its ops.hpp is generated with the library.
add_library(tapeline_cpp INTERFACE)
add_library(tapeline::cpp ALIAS tapeline_cpp)
set_target_properties(tapeline_cpp PROPERTIES EXPORT_NAME cpp)
target_include_directories(tapeline_cpp INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(tapeline_cpp INTERFACE cxx_std_20)
target_link_libraries(tapeline_cpp INTERFACE tapeline)
