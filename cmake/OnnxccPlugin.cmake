# onnxcc_add_plugin(name sources...
#                   [KERNELS files...]          compiled in and embedded; X.c gives X.h
#                   [TEXT_KERNELS files...]     only embedded, so never run by the compiler
#                   [SOURCES_AS_TEXT files...]  X_source and X_sources alone; X.h gives X_source.h
#                   [PROVIDED headers...]       local includes that the target shares: not embedded
#                   [OUTPUT_DIRECTORY folder])
#
# Builds the module name.so. Within onnxcc's own tree, the default folder is the installed one.
include_guard(GLOBAL)

# Runs onnxcc-embed on the remaining arguments. Local includes are sought in `target`'s folders.
function(onnxcc_embed target mode output)
  set(folders "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
  add_custom_command(
    OUTPUT ${output}
    COMMAND onnxcc::embed ${mode} ${output} "$<$<BOOL:${folders}>:-I$<JOIN:${folders},;-I>>" ${ARGN}
    DEPENDS onnxcc::embed
    DEPFILE ${output}.d
    COMMAND_EXPAND_LISTS VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()

# Gives `target` a header for each file named after one of the keywords above.
function(onnxcc_embed_kernels target scope)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "KERNELS;TEXT_KERNELS;SOURCES_AS_TEXT;PROVIDED")
  set(generated ${CMAKE_CURRENT_BINARY_DIR}/${target}.kernels)
  list(TRANSFORM arg_PROVIDED PREPEND -P)
  foreach(mode KERNELS TEXT_KERNELS SOURCES_AS_TEXT)
    foreach(file IN LISTS arg_${mode})
      get_filename_component(path ${file} ABSOLUTE)
      get_filename_component(stem ${file} NAME_WLE)
      if(file MATCHES "\\.h$")
        string(APPEND stem _source)
      endif()
      onnxcc_embed(${target} ${mode} ${generated}/${stem}.h ${arg_PROVIDED} ${path})
    endforeach()
  endforeach()
  target_include_directories(${target} ${scope} ${generated})
endfunction()

function(onnxcc_add_plugin name)
  set(lists KERNELS TEXT_KERNELS SOURCES_AS_TEXT PROVIDED)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "OUTPUT_DIRECTORY" "${lists}")
  add_library(${name} MODULE ${arg_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE onnxcc::onnxcc m)
  if(NOT CMAKE_CXX_STANDARD GREATER 20)
    set_property(TARGET ${name} PROPERTY CXX_STANDARD 20) # for designated initialisers
  endif()
  # Even without optimisation, the schemas and kernels that a module does not use are dropped.
  target_compile_options(${name} PRIVATE -ffunction-sections -fdata-sections)
  target_link_options(${name} PRIVATE LINKER:--gc-sections)

  set(kernels "")
  foreach(keyword IN LISTS lists)
    list(APPEND kernels ${keyword} ${arg_${keyword}})
  endforeach()
  onnxcc_embed_kernels(${name} PRIVATE ${kernels})

  set(folder ${CMAKE_CURRENT_BINARY_DIR})
  if(arg_OUTPUT_DIRECTORY)
    set(folder ${arg_OUTPUT_DIRECTORY})
  elseif(ONNXCC_PLUGIN_FOLDER)
    set(folder ${ONNXCC_PLUGIN_FOLDER})
  endif()
  if(folder STREQUAL ONNXCC_PLUGIN_FOLDER)
    set_property(GLOBAL APPEND PROPERTY ONNXCC_BUILT_IN_PLUGINS ${name})
  endif()
  set_target_properties(${name} PROPERTIES PREFIX "" SUFFIX .so C_VISIBILITY_PRESET hidden
                                           CXX_VISIBILITY_PRESET hidden
                                           LIBRARY_OUTPUT_DIRECTORY ${folder})
endfunction()
