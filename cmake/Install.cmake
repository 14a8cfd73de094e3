# What `cmake --install` puts in a prefix. Nothing there names the prefix, so it can be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(cmake_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tapeline)
set(data_folder ${CMAKE_INSTALL_DATADIR}/tapeline)

install(TARGETS tapeline tapeline_cpp EXPORT tapeline
  LIBRARY COMPONENT runtime NAMELINK_COMPONENT dev
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
set(TAPELINE_COMPONENTS runtime dev)
set(modules ${TAPELINE_MODULES})
if(TARGET tapeline-mpi)
  set_target_properties(tapeline-mpi PROPERTIES INSTALL_RPATH "$ORIGIN")
  list(APPEND modules tapeline-mpi)
endif()
foreach(module ${modules})
  string(REGEX REPLACE "^tapeline." "" component ${module})
  install(TARGETS ${module} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR} COMPONENT ${component})
  list(APPEND TAPELINE_COMPONENTS ${component})
endforeach()

file(RELATIVE_PATH to_library ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(tapeline_cli PROPERTIES INSTALL_RPATH "$ORIGIN/${to_library}")
install(TARGETS tapeline_cli COMPONENT dev)

if(TARGET conformance_tests)
  set_target_properties(conformance_tests PROPERTIES INSTALL_RPATH "$ORIGIN/${to_library}")
  install(TARGETS conformance_tests COMPONENT conformance)
  list(APPEND TAPELINE_COMPONENTS conformance)
  set(conformance conformance_tests)
endif()
add_custom_target(tapeline_installed DEPENDS tapeline tapeline_cli ${modules} ${conformance})

install(DIRECTORY c_api/include/ bindings/cpp/include/ ${TAPELINE_GENERATED}/include/
        TYPE INCLUDE COMPONENT dev)
install(FILES ${TAPELINE_GENERATED}/api.json DESTINATION ${data_folder} COMPONENT dev)
install(FILES ${TAPELINE_GENERATED}/ops.md TYPE DOC COMPONENT dev)
install(DIRECTORY docs/ TYPE DOC COMPONENT dev)
install(DIRECTORY bindings/rust/benches bindings/rust/build bindings/rust/src
        DESTINATION ${data_folder}/rust COMPONENT dev)
install(FILES bindings/rust/Cargo.toml DESTINATION ${data_folder}/rust COMPONENT dev)

install(EXPORT tapeline NAMESPACE tapeline:: FILE tapeline-config.cmake
        DESTINATION ${cmake_folder} COMPONENT dev)
# The ABI only grows, so a later library serves a program that asks for an earlier one.
write_basic_package_version_file(${TAPELINE_GENERATED}/tapeline-config-version.cmake
                                 COMPATIBILITY SameMajorVersion)
install(FILES ${TAPELINE_GENERATED}/tapeline-config-version.cmake
        DESTINATION ${cmake_folder} COMPONENT dev)

function(write_pkg_config file libdir api)
  list(TRANSFORM ARGN PREPEND -I)
  list(JOIN ARGN " " cflags)
  configure_file(cmake/tapeline.pc.in ${file} @ONLY)
endfunction()

foreach(folder INCLUDEDIR DATADIR)
  file(RELATIVE_PATH to_${folder} ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_${folder}})
endforeach()
write_pkg_config(${TAPELINE_GENERATED}/tapeline.pc "\${pcfiledir}/.."
  "\${pcfiledir}/${to_DATADIR}/tapeline/api.json" "\${pcfiledir}/${to_INCLUDEDIR}")
install(FILES ${TAPELINE_GENERATED}/tapeline.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT dev)
# With the build tree on PKG_CONFIG_PATH, nothing needs to be installed.
write_pkg_config(${PROJECT_BINARY_DIR}/tapeline.pc ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}
  ${TAPELINE_GENERATED}/api.json
  ${PROJECT_SOURCE_DIR}/c_api/include ${PROJECT_SOURCE_DIR}/bindings/cpp/include ${TAPELINE_GENERATED}/include)

# The tarball and the wheel carry the libraries that ours need, in tapeline/ beside them. An RPATH,
# unlike a RUNPATH, also serves those libraries when they look for each other. MPI must be the
# system's own.
foreach(target tapeline ${TAPELINE_MODULES})
  set_target_properties(${target} PROPERTIES INSTALL_RPATH "$ORIGIN;$ORIGIN/tapeline")
  target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
  list(APPEND binaries $<TARGET_FILE:${target}>)
endforeach()
find_path(JSON_INCLUDE_DIR nlohmann/json.hpp REQUIRED)
set(compiled_in ${JSON_INCLUDE_DIR}/nlohmann/json.hpp ${HIGHWAY_INCLUDE_DIR}/hwy/highway.h ${EIGEN3_INCLUDE_DIR}/Eigen/Core)
if(TARGET tapeline_mlir)
  list(APPEND compiled_in ${TAPELINE_LLVM_ROOT}/lib/libLLVMOrcJIT.a)
endif()
function(install_dependencies component folder)
  install(CODE "include([[${PROJECT_SOURCE_DIR}/cmake/Bundle.cmake]])
                bundle([[${folder}/tapeline]] [[${binaries}]] [[${compiled_in}]])"
          COMPONENT ${component} EXCLUDE_FROM_ALL)
endfunction()
install_dependencies(dependencies ${CMAKE_INSTALL_LIBDIR})
install_dependencies(python tapeline/lib)

if(PROJECT_IS_TOP_LEVEL AND NOT SKBUILD)
  include(cmake/Packages.cmake)
endif()
