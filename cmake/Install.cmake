# A tree that can be moved: the program finds the library, and the library its plugins, by
# relative paths.
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/onnxcc)
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(onnxcc PROPERTIES INSTALL_RPATH $ORIGIN/${bin_to_lib})

install(TARGETS onnxcc)
install(TARGETS libonnxcc EXPORT onnxccTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS onnxcc-embed EXPORT onnxccTargets DESTINATION ${CMAKE_INSTALL_LIBEXECDIR})
install(DIRECTORY include/onnxcc TYPE INCLUDE)
install(EXPORT onnxccTargets NAMESPACE onnxcc:: DESTINATION ${package_folder})
install(FILES cmake/onnxccConfig.cmake cmake/OnnxccPlugin.cmake DESTINATION ${package_folder})

get_property(built_in_plugins GLOBAL PROPERTY ONNXCC_BUILT_IN_PLUGINS)
file(GLOB stale_modules ${ONNXCC_PLUGIN_FOLDER}/*.so)
foreach(plugin IN LISTS built_in_plugins)
  install(TARGETS ${plugin} DESTINATION ${CMAKE_INSTALL_LIBDIR}/onnxcc/plugins)
  get_target_property(output_name ${plugin} OUTPUT_NAME)
  list(REMOVE_ITEM stale_modules ${ONNXCC_PLUGIN_FOLDER}/${plugin}.so
       ${ONNXCC_PLUGIN_FOLDER}/${output_name}.so)
endforeach()

# A module whose source has gone would still be loaded from the build tree.
if(stale_modules)
  file(REMOVE ${stale_modules})
endif()
