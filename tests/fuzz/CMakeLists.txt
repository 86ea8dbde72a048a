function(add_fuzzer name)
  add_executable(fuzz_${name} harness.c ${ARGN})
  target_link_libraries(fuzz_${name} PRIVATE onnxcc_objects)
  # Only the product's coverage should guide it.
  target_compile_options(fuzz_${name} PRIVATE -fno-sanitize-coverage=inline-8bit-counters,pc-table)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  # The plugins must call the fuzzer's own copy of the core.
  set_target_properties(fuzz_${name} PROPERTIES ENABLE_EXPORTS ON)
endfunction()

add_fuzzer(model model.c)
add_fuzzer(data data.c)
add_fuzzer(graph graph.c breeding.c mutant.c mutations.c options.c)
target_compile_definitions(fuzz_graph PRIVATE PLUGIN_FOLDER="${ONNXCC_PLUGIN_FOLDER}")

get_property(plugins GLOBAL PROPERTY ONNXCC_BUILT_IN_PLUGINS)
add_custom_target(fuzzers DEPENDS fuzz_model fuzz_data fuzz_graph onnxcc ${plugins})
