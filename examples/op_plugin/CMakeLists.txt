cmake_minimum_required(VERSION 3.25)
project(moving_sum LANGUAGES C)

if(NOT TARGET tapeline::tapeline)
  find_package(tapeline REQUIRED)
endif()

add_library(moving_sum MODULE moving_sum.c)
target_link_libraries(moving_sum PRIVATE tapeline::tapeline)
