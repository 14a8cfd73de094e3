cmake_minimum_required(VERSION 3.25)
project(listing LANGUAGES C)

if(NOT TARGET tapeline::tapeline)
  find_package(tapeline REQUIRED)
endif()

add_library(listing MODULE backend.c listing.c)
target_link_libraries(listing PRIVATE tapeline::tapeline)
set_target_properties(listing PROPERTIES C_STANDARD 99 C_VISIBILITY_PRESET hidden)
