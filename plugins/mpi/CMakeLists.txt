# The collectives, as a plugin. Nothing else links MPI, and without it this is left out.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(NOT MPI_FOUND)
  return()
endif()

add_library(tapeline-mpi MODULE ops.cc world.cc)
target_include_directories(tapeline-mpi PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(tapeline-mpi PRIVATE tapeline::tapeline MPI::MPI_CXX)
set_target_properties(tapeline-mpi PROPERTIES CXX_VISIBILITY_PRESET hidden)
