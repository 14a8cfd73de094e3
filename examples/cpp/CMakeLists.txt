cmake_minimum_required(VERSION 3.25)
project(fit_line LANGUAGES CXX)

if(NOT TARGET tapeline::cpp)
  find_package(tapeline 0.1 REQUIRED)
endif()

add_executable(fit_line fit_line.cc)
target_link_libraries(fit_line PRIVATE tapeline::cpp)
