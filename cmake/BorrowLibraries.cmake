# For `pip install` from source, whose user may lack the development packages and the right to install
# them. Where the system has apt, this unpacks them in the build folder. The wheel takes copies of the
# libraries with it, so nothing is needed afterwards.
pkg_check_modules(INSTALLED QUIET libprotobuf-c libmd jansson libxxhash)
find_path(LTDL_INCLUDE_DIR ltdl.h)
find_program(PROTOC_C protoc-c)
find_program(APT_GET apt-get)
set(root ${PROJECT_BINARY_DIR}/borrowed)
if(NOT APT_GET OR (INSTALLED_FOUND AND LTDL_INCLUDE_DIR AND PROTOC_C AND NOT EXISTS ${root}))
  return()
endif()

set(packages libltdl-dev libmd-dev libjansson-dev libxxhash-dev libprotobuf-c-dev protobuf-c-compiler)
function(run_for_packages)
  execute_process(COMMAND ${CMAKE_COMMAND} -E env LC_ALL=C ${ARGN} WORKING_DIRECTORY ${root}
                  RESULT_VARIABLE failed OUTPUT_VARIABLE said ERROR_VARIABLE said)
  if(failed)
    list(JOIN packages " " names)
    message(FATAL_ERROR "${said}\nRun 'apt-get update', or install these packages: ${names}")
  endif()
  set(said "${said}" PARENT_SCOPE)
endfunction()

if(NOT EXISTS ${root}/protoc-c)
  message(STATUS "Downloading the libraries that this system lacks")
  file(MAKE_DIRECTORY ${root})
  run_for_packages(apt-cache depends --important ${packages})
  string(REGEX MATCHALL "lib(ltdl|md|jansson|xxhash|proto)[-.a-z0-9]*" needed "${said}")
  list(APPEND needed ${packages})
  list(REMOVE_DUPLICATES needed)
  run_for_packages(${APT_GET} download ${needed})
  file(GLOB archives ${root}/*.deb)
  foreach(archive IN LISTS archives)
    run_for_packages(dpkg-deb --extract ${archive} .)
  endforeach()
  file(WRITE ${root}/protoc-c [[#!/bin/sh
here=$(dirname "$0")
for folder in "$here"/usr/lib/*/; do LD_LIBRARY_PATH=$folder${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}; done
export LD_LIBRARY_PATH
exec "$here/usr/bin/protoc-c" "$@"
]])
  file(CHMOD ${root}/protoc-c PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
endif()

set(PROTOC_C ${root}/protoc-c)
list(PREPEND CMAKE_PREFIX_PATH ${root}/usr)
include_directories(SYSTEM ${root}/usr/include)
set(ENV{PKG_CONFIG_SYSROOT_DIR} ${root})
