# Within another project, as through FetchContent. onnxcc has to run on the host, whatever that
# project's toolchain and flags are, so it gets a build of its own and is then used as a package.
set(ONNXCC_HOST_OPTIONS "" CACHE STRING "Options for onnxcc's own CMake build, such as its compiler")
set(host_build ${CMAKE_CURRENT_BINARY_DIR}/host)

set(host_cmake ${CMAKE_COMMAND} -E env)
set(target_variables CC CFLAGS LDFLAGS CMAKE_TOOLCHAIN_FILE MAKEFLAGS)
if(CMAKE_CROSSCOMPILING)
  list(APPEND target_variables PKG_CONFIG_LIBDIR PKG_CONFIG_PATH PKG_CONFIG_SYSROOT_DIR)
endif()
foreach(variable IN LISTS target_variables)
  list(APPEND host_cmake --unset=${variable})
endforeach()
list(APPEND host_cmake ${CMAKE_COMMAND})

if(CMAKE_GENERATOR MATCHES Ninja)
  set(generator -G Ninja -DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM})
else()
  set(generator -G "Unix Makefiles")
endif()
cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)

function(onnxcc_run_on_host)
  execute_process(COMMAND ${host_cmake} ${ARGN} RESULT_VARIABLE failed
                  OUTPUT_VARIABLE said ERROR_VARIABLE said)
  if(failed)
    message(FATAL_ERROR "Building onnxcc for the host failed:\n${said}")
  endif()
endfunction()

message(STATUS "Building onnxcc for the host, which takes a few minutes the first time")
onnxcc_run_on_host(-S ${CMAKE_CURRENT_SOURCE_DIR} -B ${host_build} ${generator} ${ONNXCC_HOST_OPTIONS})
onnxcc_run_on_host(--build ${host_build} --parallel ${cores})

include(${host_build}/lib/cmake/onnxcc/onnxccConfig.cmake)
set_target_properties(onnxcc::program onnxcc::onnxcc onnxcc::kit onnxcc::embed
                      PROPERTIES IMPORTED_GLOBAL ON)
