cmake_minimum_required(VERSION 3.25)
project(tapeline VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Tensors, gradients and a compiler behind one C ABI")

include(cmake/Options.cmake)
include(cmake/Library.cmake)

# A backend whose dependencies are missing makes no target.
foreach(backend graphdef mlir)
  add_subdirectory(backends/${backend})
  if(TARGET tapeline_${backend})
    list(APPEND TAPELINE_MODULES tapeline_${backend})
  endif()
endforeach()

add_subdirectory(plugins/mpi)

add_subdirectory(cli)
add_subdirectory(bindings/cpp)
if(TAPELINE_PYTHON)
  list(APPEND folders bindings/python)
endif()
if(TAPELINE_DEVELOP)
  enable_testing()
  list(APPEND folders examples tests)
  if(NOT TAPELINE_SANITIZE)
    list(APPEND folders benchmarks)
  endif()
endif()
foreach(folder ${folders})
  add_subdirectory(${folder})
endforeach()

include(cmake/Install.cmake)
