# Each unit/**/X_test.c is a Check program, and each other folder with test_*.py a pytest run.
pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)
set(ONNXCC_PYTHON "" CACHE FILEPATH "A Python with tests/requirements.txt; scripts/test makes one")

add_library(unit_support STATIC unit/support.c)
target_include_directories(unit_support PUBLIC unit)
target_link_libraries(unit_support PUBLIC onnxcc_objects PkgConfig::CHECK)

file(GLOB_RECURSE unit_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} unit/*_test.c)
list(FILTER unit_tests EXCLUDE REGEX "^unit/cpu/") # built once for each back end
add_subdirectory(unit/cpu)
foreach(source IN LISTS unit_tests)
  string(REGEX REPLACE "_test\\.c$" "" name ${source})
  string(MAKE_C_IDENTIFIER ${name} target)
  add_executable(${target} ${source})
  target_link_libraries(${target} PRIVATE unit_support)
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  string(REGEX REPLACE "_test\\.c$" "_kernel.c" kernels ${source})
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${kernels})
    onnxcc_embed_kernels(${target} PRIVATE KERNELS ${kernels})
  endif()
  add_test(NAME ${name} COMMAND ${target})
  set_tests_properties(${name} PROPERTIES LABELS "unit;quick" ENVIRONMENT CK_TIMEOUT_MULTIPLIER=10)
endforeach()

add_executable(read_probe read/probe.c)
target_link_libraries(read_probe PRIVATE onnxcc_objects)
set_target_properties(read_probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

if(ONNXCC_FUZZ)
  add_subdirectory(fuzz)
endif()

if(NOT ONNXCC_PYTHON)
  message(STATUS "ONNXCC_PYTHON is not set, so only the unit tests will run")
  return()
endif()

function(add_python_test name)
  add_test(NAME ${name} COMMAND ${ONNXCC_PYTHON} -B ${ARGN}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES RUN_SERIAL ON TIMEOUT 3600 ENVIRONMENT
    "ONNXCC_BUILD=${PROJECT_BINARY_DIR};ONNXCC_VERIFY_PASSES=1;ONNXCC_SANITIZE=$<IF:$<BOOL:${ONNXCC_SANITIZE}>,ON,OFF>")
endfunction()

file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.py)
list(TRANSFORM folders REPLACE "/.*" "")
list(REMOVE_DUPLICATES folders)
list(REMOVE_ITEM folders install) # its tests share one build, so they share one process
if(ONNXCC_SANITIZE)
  list(REMOVE_ITEM folders platforms product python)
else()
  add_python_test(install -m pytest install)
endif()
foreach(folder IN LISTS folders)
  add_python_test(${folder} -m pytest -n auto ${folder})
endforeach()
set_tests_properties(cli read PROPERTIES LABELS quick)

if(ONNXCC_SANITIZE)
  add_python_test(conformance -m conformance --every 5)
  add_python_test(differential/run -m differential --first 2 --cases 400)
else()
  add_python_test(conformance -m conformance)
  add_python_test(differential/run -m differential --first 15 --cases 1300)
endif()

if(ONNXCC_FUZZ)
  add_python_test(fuzz/run -m fuzz --seed 1 --every 19 --seconds 12)
endif()
