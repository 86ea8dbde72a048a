# The package finds bin/ and lib/ beside its own files. In the build tree all are links, so that
# PYTHONPATH=build/python serves without installing.
file(GLOB modules CONFIGURE_DEPENDS onnxcc/*.py onnxcc/py.typed)
set(package ${CMAKE_CURRENT_BINARY_DIR}/onnxcc)
file(GLOB earlier_links ${package}/*.py)
if(earlier_links)
  file(REMOVE ${earlier_links})
endif()
file(MAKE_DIRECTORY ${package})
foreach(path IN LISTS modules CMAKE_RUNTIME_OUTPUT_DIRECTORY CMAKE_LIBRARY_OUTPUT_DIRECTORY)
  get_filename_component(name ${path} NAME)
  file(CREATE_LINK ${path} ${package}/${name} SYMBOLIC)
endforeach()
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/onnxcc_program.py
     ${CMAKE_CURRENT_BINARY_DIR}/onnxcc_program.py SYMBOLIC)

if(SKBUILD)
  install(FILES ${modules} DESTINATION .)
  install(FILES onnxcc_program.py DESTINATION ${SKBUILD_PLATLIB_DIR})
endif()
