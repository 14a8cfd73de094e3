# The flags of a build with Clang's sanitizers, which are chosen to keep that build short.
add_compile_options(-O1 -Wno-error -gline-tables-only -fsanitize=${TAPELINE_SANITIZE}
                    -fno-sanitize-recover=all -fno-omit-frame-pointer)
add_compile_definitions(TAPELINE_SANITIZED)
add_link_options(-fsanitize=${TAPELINE_SANITIZE})

if(TAPELINE_SANITIZE MATCHES address)
  # LLVM's libraries have no type information, and C callbacks are cast. The counters guide fuzzing.
  add_compile_options(-fno-sanitize=vptr,function -fsanitize-coverage=inline-8bit-counters,pc-table)
  # The shared runtime can be preloaded into a program that was built without it.
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so
                  OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
  cmake_path(GET runtime PARENT_PATH runtime_folder)
  add_link_options(-shared-libsan -Wl,-rpath,${runtime_folder})
else()
  # With this, protobuf's headers would give its maps another layout than its library has.
  add_compile_options(-U__SANITIZE_THREAD__)
endif()

# The kernels have one source for every instruction set, and are compiled here for only one.
add_compile_definitions(HWY_COMPILE_ONLY_STATIC)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_compile_options(-march=haswell -maes)
endif()

# Parsing these takes longer than compiling most files. The release build does without, and so
# finds a missing #include.
function(precompile_headers)
  set(standard <algorithm> <functional> <map> <memory> <mutex> <optional> <string>
               <unordered_map> <unordered_set> <variant> <vector>)
  set(abseil <absl/container/inlined_vector.h> <absl/hash/hash.h> <absl/status/statusor.h>
             <absl/strings/str_join.h>)
  foreach(target core ops eager gradients tracing c_api files mlir)
    if(TARGET tapeline_${target})
      target_precompile_headers(tapeline_${target} PRIVATE ${standard} ${abseil})
    endif()
  endforeach()
  foreach(target conformance_tests fault_tests plugin_tests)
    if(TARGET ${target})
      target_precompile_headers(${target} PRIVATE ${standard} <gtest/gtest.h>)
    endif()
  endforeach()
endfunction()
cmake_language(DEFER CALL precompile_headers)
