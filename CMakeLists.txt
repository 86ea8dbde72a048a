cmake_minimum_required(VERSION 3.20)
project(onnxcc VERSION 0.1.0 DESCRIPTION "Compiles ONNX models to plain C" LANGUAGES C)

if(NOT CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  include(cmake/Subproject.cmake)
  return()
endif()

option(ONNXCC_WERROR "Treat compiler warnings as errors" OFF)
option(ONNXCC_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(ONNXCC_FUZZ "With ONNXCC_SANITIZE and clang: build the fuzzers too" OFF)
option(ONNXCC_TESTS "Build the tests, which need Check" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_LINK_DEPENDS_NO_SHARED ON) # or each edit of the core relinks every module
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

add_compile_options(-Wall -Wextra $<$<BOOL:${ONNXCC_WERROR}>:-Werror>)
if(ONNXCC_SANITIZE)
  add_compile_options(-g -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
  if(ONNXCC_FUZZ)
    # Tracing each comparison as well would halve the fuzzers' speed.
    add_compile_options(-fsanitize-coverage=inline-8bit-counters,pc-table)
  endif()
endif()

find_package(PkgConfig REQUIRED)
include(GNUInstallDirs)
include(cmake/OnnxccOperators.cmake)
include(cmake/OnnxccPlugin.cmake)
set(ONNXCC_PLUGIN_FOLDER ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/onnxcc/plugins)

add_subdirectory(core)
add_subdirectory(ops)
add_subdirectory(plugins)
include(cmake/Install.cmake)
include(cmake/Package.cmake)

if(ONNXCC_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
