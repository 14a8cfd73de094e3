# Runs at install time. It copies into `folder` the shared libraries that `binaries` need, apart
# from the C and C++ runtimes, with the licences of those and of the files in `compiled_in`.
cmake_policy(VERSION 3.25)

function(bundle folder binaries compiled_in)
  file(GET_RUNTIME_DEPENDENCIES MODULES ${binaries} RESOLVED_DEPENDENCIES_VAR libraries
       PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|dl|gcc_s|m|pthread|rt|stdc\\+\\+|tapeline)\\.so")
  cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX})
  foreach(library ${libraries})
    # A wheel has no symbolic links, so each goes in under the name that it is asked for by.
    cmake_path(GET library FILENAME name)
    file(REAL_PATH ${library} real)
    file(INSTALL ${real} DESTINATION ${folder} RENAME ${name} MESSAGE_NEVER)
    # dpkg may know the file under /lib or under /usr/lib.
    string(REGEX REPLACE "^.*/([^/]+/[^/]+)$" "*/\\1" pattern ${library})
    list(APPEND compiled_in ${pattern})
  endforeach()

  execute_process(COMMAND dpkg-query --search ${compiled_in} OUTPUT_VARIABLE owners ERROR_QUIET)
  string(REGEX MATCHALL "[^\n]+" owners "${owners}")
  list(TRANSFORM owners REPLACE ":.*" "")
  list(REMOVE_DUPLICATES owners)
  foreach(package ${owners})
    if(EXISTS /usr/share/doc/${package}/copyright)
      file(INSTALL /usr/share/doc/${package}/copyright DESTINATION ${folder}/licenses
           RENAME ${package} MESSAGE_NEVER)
    endif()
  endforeach()
  if(NOT owners)
    message(WARNING "The licences of the libraries in ${folder} were not found; add them yourself.")
  endif()
endfunction()
