# The libtorch counterparts of the C benchmarks. against_torch.py builds them, apart from Tapeline.
cmake_minimum_required(VERSION 3.25)
project(torch_counterparts LANGUAGES CXX)

set(TORCH_ROOT "" CACHE PATH "The prefix that has libtorch's include and lib folders")
set(CMAKE_CXX_STANDARD 20)
find_package(benchmark REQUIRED)

include_directories(SYSTEM ${TORCH_ROOT}/include ${TORCH_ROOT}/include/torch/csrc/api/include)
link_directories(${TORCH_ROOT}/lib)
link_libraries(torch_cpu c10)

add_executable(first_gradient first_gradient.cc)

add_executable(torch_benchmarks counterparts.cc ../start_up.cc)
target_include_directories(torch_benchmarks PRIVATE ../..)
target_compile_definitions(torch_benchmarks PRIVATE FIRST_GRADIENT_PROGRAM="$<TARGET_FILE:first_gradient>")
target_link_libraries(torch_benchmarks PRIVATE benchmark::benchmark_main)
