# The mlir backend: a module beside the library, with MLIR and LLVM linked in and hidden.

find_path(TAPELINE_LLVM_ROOT include/mlir-c/IR.h
  PATHS /usr/lib/llvm-22 /usr/lib64/llvm22 NO_DEFAULT_PATH
  DOC "The prefix of MLIR and LLVM 22, with their static libraries")
if(NOT TAPELINE_LLVM_ROOT OR NOT EXISTS ${TAPELINE_LLVM_ROOT}/lib/libLLVMOrcJIT.a)
  message(STATUS "MLIR 22 was not found, so the mlir backend is not built (see TAPELINE_LLVM_ROOT)")
  return()
endif()
find_library(TAPELINE_ZLIB NAMES z libz.so.1 REQUIRED)
find_library(TAPELINE_ZSTD NAMES zstd libzstd.so.1 REQUIRED)

# The CMake packages of distributions tie MLIR to the shared libLLVM, which is six times the size
# and would clash with other copies in a process. So the linker is offered the archives, and takes
# the members that it needs.
file(GLOB archives ${TAPELINE_LLVM_ROOT}/lib/libMLIR*.a ${TAPELINE_LLVM_ROOT}/lib/libLLVM*.a)
list(FILTER archives EXCLUDE REGEX "Test|BOLT|Exegesis|TableGen|Tblgen|Main|Fuzz")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
add_library(tapeline_mlir MODULE ${sources})
target_include_directories(tapeline_mlir PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(tapeline_mlir SYSTEM PRIVATE ${TAPELINE_LLVM_ROOT}/include)
# Nearly all of the time goes by in LLVM, so this code is built for a quick build.
target_compile_options(tapeline_mlir PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(tapeline_mlir PRIVATE
  tapeline absl::status absl::statusor absl::strings
  "$<LINK_GROUP:RESCAN,${archives}>" ${TAPELINE_ZLIB} ${TAPELINE_ZSTD} ${CMAKE_DL_LIBS})
# lld goes through the archives several times faster than GNU ld.
if(EXISTS ${TAPELINE_LLVM_ROOT}/bin/ld.lld)
  target_link_options(tapeline_mlir PRIVATE -B${TAPELINE_LLVM_ROOT}/bin -fuse-ld=lld)
endif()
target_link_options(tapeline_mlir PRIVATE
  LINKER:--gc-sections LINKER:--as-needed LINKER:--exclude-libs,ALL LINKER:-z,nodelete
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
