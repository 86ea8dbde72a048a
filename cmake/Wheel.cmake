# The wheel holds the installed tree as the folder onnxcc/, with the Python files at its top and with
# the libraries that other packages take from the system.
set(bundled ${CMAKE_INSTALL_LIBDIR}/onnxcc/bundled)
foreach(library IN LISTS ONNXCC_SYSTEM_LIBRARIES)
  get_filename_component(file ${library} REALPATH)
  if(NOT file MATCHES "([^/]+\\.so\\.[0-9]+)[.0-9]*$")
    message(FATAL_ERROR "A wheel needs ${library} as a shared library with a version in its name")
  endif()
  install(PROGRAMS ${file} DESTINATION ${bundled} RENAME ${CMAKE_MATCH_1})
endforeach()
set_target_properties(libonnxcc PROPERTIES INSTALL_RPATH $ORIGIN/onnxcc/bundled)
set_target_properties(onnxcc-embed PROPERTIES INSTALL_RPATH $ORIGIN/../${bundled})

# A wheel cannot hold a link, and the linker takes this in place of one.
file(CONFIGURE OUTPUT wheel/libonnxcc.so CONTENT "INPUT(libonnxcc.so.0)\n")
install(FILES ${PROJECT_BINARY_DIR}/wheel/libonnxcc.so DESTINATION ${CMAKE_INSTALL_LIBDIR})

# CMake, man and the shells look under the environment's own prefix.
file(CONFIGURE OUTPUT wheel/onnxccConfig.cmake @ONLY CONTENT [[
file(GLOB onnxcc_configs
     "${CMAKE_CURRENT_LIST_DIR}/../../../lib*/python*/*-packages/onnxcc/@package_folder@/onnxccConfig.cmake")
list(GET onnxcc_configs 0 onnxcc_config)
include("${onnxcc_config}")
]])
install(FILES ${PROJECT_BINARY_DIR}/wheel/onnxccConfig.cmake ${built_package}/onnxccConfigVersion.cmake
        DESTINATION ${SKBUILD_DATA_DIR}/${package_folder})
