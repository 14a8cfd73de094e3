# libtapeline.so, and the files that are generated from its op table.
find_package(absl REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_path(FFI_INCLUDE_DIR ffi.h PATH_SUFFIXES ffi REQUIRED)
find_library(FFI_LIBRARY ffi REQUIRED)
find_path(HIGHWAY_INCLUDE_DIR hwy/highway.h REQUIRED)

# What code that uses the internal headers needs.
add_library(tapeline_internal INTERFACE)
target_include_directories(tapeline_internal INTERFACE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/c_api/include)
target_include_directories(tapeline_internal SYSTEM INTERFACE ${HIGHWAY_INCLUDE_DIR})
target_compile_definitions(tapeline_internal INTERFACE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
target_link_libraries(tapeline_internal INTERFACE
  absl::status absl::statusor absl::strings absl::flat_hash_map absl::flat_hash_set absl::hash
  Threads::Threads ${CMAKE_DL_LIBS})
# Each shared library that is loaded adds to a process's start-up.
target_link_options(tapeline_internal INTERFACE -Wl,--as-needed)

# Ops, kernels and rules register themselves, so a folder is linked whole, as an object library.
foreach(folder core ops eager gradients tracing files c_api)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cc)
  list(FILTER sources EXCLUDE REGEX "c_api/op_table.cc$")
  if(sources)
    add_library(tapeline_${folder} OBJECT ${sources})
    compile_kernels_alone(${sources})
    list(APPEND TAPELINE_PARTS tapeline_${folder})
  endif()
endforeach()
add_library(tapeline_op_table OBJECT c_api/op_table.cc)
list(APPEND TAPELINE_PARTS tapeline_op_table)
foreach(part ${TAPELINE_PARTS})
  target_link_libraries(${part} PUBLIC tapeline_internal)
  target_compile_options(${part} PRIVATE -fno-semantic-interposition -fvisibility-inlines-hidden)
endforeach()
target_link_libraries(tapeline_eager PRIVATE Eigen3::Eigen)
# A short loop that straddles two cache lines can take half as long again. The matrix tile's loop
# just fits two, and loses 6% on three.
target_compile_options(tapeline_eager PRIVATE $<$<CONFIG:Release>:-falign-loops=32>)
set_property(SOURCE eager/gemm/microkernels.cc APPEND PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-falign-loops=64>)
target_include_directories(tapeline_c_api SYSTEM PRIVATE ${FFI_INCLUDE_DIR})
target_link_libraries(tapeline_c_api PUBLIC ${FFI_LIBRARY})
target_link_libraries(tapeline_files PRIVATE nlohmann_json::nlohmann_json)
target_compile_options(tapeline_files PRIVATE $<$<CONFIG:Release>:-Os>)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # These rely on the compiler for their plain loops, which GCC's -O2 leaves scalar.
  set_source_files_properties(eager/gemm/gemm.cc eager/gemm/scratch.cc
                              eager/kernels/attention.cc eager/kernels/linalg.cc
                              eager/kernels/matmul.cc eager/linalg/factorize.cc
                              eager/axes/reduce_vector.cc eager/kernels/arg_reductions.cc
                              eager/kernels/assembling.cc eager/kernels/cumulative.cc
                              eager/kernels/indexing.cc eager/kernels/reductions.cc
                              eager/axes/sort_line.cc eager/kernels/sorting.cc
                              PROPERTIES COMPILE_OPTIONS -fvect-cost-model=dynamic)
  # GCC takes a file that is compiled together with others for a header.
  target_compile_options(tapeline_c_api PRIVATE -Wno-subobject-linkage)
  # Packing its independent scalar chains into vectors makes them slower.
  set_property(SOURCE eager/kernels/cumulative.cc APPEND PROPERTY COMPILE_OPTIONS -fno-tree-slp-vectorize)
endif()
set_source_files_properties(c_api/base.cc PROPERTIES COMPILE_DEFINITIONS TAPELINE_VERSION="${PROJECT_VERSION}")

add_executable(generate_ops tools/generate_ops.cc tools/generate_cpp.cc)
target_link_libraries(generate_ops PRIVATE tapeline_core tapeline_ops tapeline_gradients tapeline_op_table)

set(TAPELINE_GENERATED ${PROJECT_BINARY_DIR}/generated)
set(generated_files include/tapeline/ops.h include/tapeline/cpp/ops.hpp ops.cc api.json ops.md)
list(TRANSFORM generated_files PREPEND ${TAPELINE_GENERATED}/)
add_custom_command(OUTPUT ${generated_files} COMMAND generate_ops ${TAPELINE_GENERATED} DEPENDS generate_ops)

add_library(tapeline SHARED ${generated_files})
add_library(tapeline::tapeline ALIAS tapeline)
target_link_libraries(tapeline PRIVATE ${TAPELINE_PARTS})
target_include_directories(tapeline PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/c_api/include>
  $<BUILD_INTERFACE:${TAPELINE_GENERATED}/include>)
# The pool's threads and the threads' caches outlive any dlclose.
target_link_options(tapeline PRIVATE -Wl,--version-script=${PROJECT_SOURCE_DIR}/c_api/exports.map
                    -Wl,-z,nodelete -Wl,-Bsymbolic)
if(NOT TAPELINE_SANITIZE)
  target_link_options(tapeline PRIVATE -Wl,-z,defs)
endif()
set_target_properties(tapeline PROPERTIES SOVERSION 0 LINK_DEPENDS ${PROJECT_SOURCE_DIR}/c_api/exports.map)
