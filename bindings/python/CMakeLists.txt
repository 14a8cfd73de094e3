# The Python package. In a build tree it is put together in python/, for PYTHONPATH to name.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

set(package ${PROJECT_BINARY_DIR}/python/tapeline)
file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/tapeline
     tapeline/*.py tapeline/*.pyi tapeline/py.typed)
foreach(module ${modules})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/tapeline/${module} ${package}/${module} SYMBOLIC)
endforeach()

set(generated ${package}/ops.py ${package}/ops.pyi ${package}/_elementwise.py)
set(typed_calls ${CMAKE_CURRENT_BINARY_DIR}/typed_calls.cc)
add_custom_command(OUTPUT ${generated} ${typed_calls}
  COMMAND Python::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/generate.py ${TAPELINE_GENERATED}/api.json
          ${package} ${typed_calls}
  DEPENDS generate.py ${TAPELINE_GENERATED}/api.json)

file(GLOB sources CONFIGURE_DEPENDS src/*.cc)
nanobind_add_module(tapeline_python NOMINSIZE NB_SUPPRESS_WARNINGS ${sources} ${typed_calls})
target_include_directories(tapeline_python PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(tapeline_python PRIVATE -fno-plt -fvisibility-inlines-hidden)
target_link_libraries(tapeline_python PRIVATE tapeline::tapeline)
set_target_properties(tapeline_python PROPERTIES OUTPUT_NAME _native
                      LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH "$ORIGIN/lib")

foreach(backend tapeline_graphdef tapeline_mlir tapeline-mpi)
  if(TARGET ${backend})
    list(APPEND backends ${backend})
    add_dependencies(tapeline_python ${backend})
  endif()
endforeach()

# What the wheel holds besides the sources. A wheel has no symbolic links, so the library goes in
# under the name that the extension asks for.
set(in_wheel COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS tapeline_python LIBRARY DESTINATION tapeline ${in_wheel})
install(FILES ${generated} DESTINATION tapeline ${in_wheel})
install(TARGETS tapeline ${backends} LIBRARY DESTINATION tapeline/lib ${in_wheel} NAMELINK_SKIP)
