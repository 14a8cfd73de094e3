# The options of the build, and the compiler flags that follow from them.
option(TAPELINE_DEVELOP "Build the tests, examples and benchmarks" OFF)
option(TAPELINE_WERROR "Treat warnings as errors" ${TAPELINE_DEVELOP})
option(TAPELINE_PYTHON "Build the Python extension" OFF)
option(TAPELINE_UNITY "Compile several files at a time" ON)
set(TAPELINE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

# Most of a file's time goes to the headers that it shares with its neighbours, so several are
# compiled as one. Names in a target's anonymous namespaces must therefore differ.
set(CMAKE_UNITY_BUILD ${TAPELINE_UNITY})
set(CMAKE_UNITY_BUILD_BATCH_SIZE 13)

# Highway includes a kernel's file again for each instruction set, so those are compiled alone.
function(compile_kernels_alone)
  foreach(source ${ARGN})
    file(STRINGS ${source} includes_itself REGEX "define HWY_TARGET_INCLUDE")
    if(includes_itself)
      set_property(SOURCE ${source} PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
  endforeach()
endfunction()

find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM)
  set(CMAKE_C_COMPILER_LAUNCHER ${CCACHE_PROGRAM})
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE_PROGRAM})
endif()

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -Wno-psabi
                    $<$<BOOL:${TAPELINE_WERROR}>:-Werror>)
# A multiply and an add are fused only where the source says so, so that every path gives the same
# bits. The other two flags change no result, and let more loops be vectorised.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-trapping-math)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC 12 raises these falsely inside the standard library and Abseil.
  add_compile_options(-Wno-maybe-uninitialized -Wno-restrict -Wno-array-bounds
                      -Wno-stringop-overflow -Wno-stringop-overread)
else()
  # GCC 12's std::stable_sort uses a deprecated function, and loops are vectorised where they can be.
  add_compile_options(-Wno-missing-designated-field-initializers -Wno-deprecated-declarations
                      -Wno-pass-failed)
endif()

if(TAPELINE_SANITIZE)
  include(${CMAKE_CURRENT_LIST_DIR}/Sanitizers.cmake)
endif()
