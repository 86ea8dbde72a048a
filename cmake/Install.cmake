# A tree that can be moved: the program finds the library, and the library its plugins, by
# relative paths.
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/onnxcc)
if(SKBUILD) # see Wheel.cmake
  set(link_name NAMELINK_SKIP)
  set(environment ${SKBUILD_DATA_DIR}/)
endif()
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(onnxcc PROPERTIES EXPORT_NAME program INSTALL_RPATH $ORIGIN/${bin_to_lib})

install(TARGETS onnxcc EXPORT onnxccTargets)
install(TARGETS libonnxcc EXPORT onnxccTargets LIBRARY ${link_name}
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS onnxcc-embed EXPORT onnxccTargets DESTINATION ${CMAKE_INSTALL_LIBEXECDIR})
install(TARGETS onnxcc_kit EXPORT onnxccTargets)
install(DIRECTORY include/onnxcc TYPE INCLUDE)
install(DIRECTORY ${PROJECT_BINARY_DIR}/include/onnxcc TYPE INCLUDE FILES_MATCHING PATTERN *.h)
install(EXPORT onnxccTargets NAMESPACE onnxcc:: DESTINATION ${package_folder})
install(DIRECTORY docs/ TYPE DOC)
install(FILES CHANGELOG.md TYPE DOC)

# The build tree is a package too. It may serve a project for any CPU.
set(built_package ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/cmake/onnxcc)
export(EXPORT onnxccTargets NAMESPACE onnxcc:: FILE ${built_package}/onnxccTargets.cmake)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(${built_package}/onnxccConfigVersion.cmake
                                 COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES ${built_package}/onnxccConfigVersion.cmake DESTINATION ${package_folder})
foreach(script onnxccConfig OnnxccFlags OnnxccModel OnnxccOperators OnnxccPlugin)
  configure_file(cmake/${script}.cmake ${built_package}/${script}.cmake COPYONLY)
  install(FILES cmake/${script}.cmake DESTINATION ${package_folder})
endforeach()

file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
foreach(package onnxcc onnxcc-kit)
  configure_file(cmake/${package}.pc.in ${package}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${package}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()

# The program prints its own man page and completions, given the remaining arguments.
function(install_printed name folder)
  set(file ${PROJECT_BINARY_DIR}/share/${name})
  add_custom_command(OUTPUT ${file} COMMAND onnxcc ${ARGN} > ${file} DEPENDS onnxcc libonnxcc)
  add_custom_target(print_${name} ALL DEPENDS ${file})
  install(FILES ${file} DESTINATION ${environment}${folder})
endfunction()
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share)
install_printed(onnxcc.1 ${CMAKE_INSTALL_MANDIR}/man1 manual)
install_printed(onnxcc ${CMAKE_INSTALL_DATADIR}/bash-completion/completions completion bash)
install_printed(_onnxcc ${CMAKE_INSTALL_DATADIR}/zsh/site-functions completion zsh)

get_property(built_in_plugins GLOBAL PROPERTY ONNXCC_BUILT_IN_PLUGINS)
file(GLOB stale_modules ${ONNXCC_PLUGIN_FOLDER}/*.so)
foreach(plugin IN LISTS built_in_plugins)
  install(TARGETS ${plugin} DESTINATION ${CMAKE_INSTALL_LIBDIR}/onnxcc/plugins)
  set_target_properties(${plugin} PROPERTIES INSTALL_RPATH $ORIGIN/../..)
  get_target_property(output_name ${plugin} OUTPUT_NAME)
  list(REMOVE_ITEM stale_modules ${ONNXCC_PLUGIN_FOLDER}/${plugin}.so
       ${ONNXCC_PLUGIN_FOLDER}/${output_name}.so)
endforeach()

# A module whose source has gone would still be loaded from the build tree.
if(stale_modules)
  file(REMOVE ${stale_modules})
endif()
