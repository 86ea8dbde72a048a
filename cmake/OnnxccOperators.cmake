# onnxcc_add_operators(folder
#                      [TEXT_KERNELS files...]     those of its kernels that are only embedded
#                      [OUTPUT_DIRECTORY folder])
#
# Builds a family of operators with the kit. Each X.c in the folder is the module X.so, with
# X_kernel.c as its kernels if there is one. What its modules share lies in shared/.
include_guard(GLOBAL)

function(onnxcc_split_sources folder sources_variable kernels_variable)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
  set(kernels ${sources})
  list(FILTER sources EXCLUDE REGEX "_kernel\\.c$")
  list(FILTER kernels INCLUDE REGEX "_kernel\\.c$")
  set(${sources_variable} ${sources} PARENT_SCOPE)
  set(${kernels_variable} ${kernels} PARENT_SCOPE)
endfunction()

function(onnxcc_add_operators folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "OUTPUT_DIRECTORY" "TEXT_KERNELS")
  get_filename_component(folder ${folder} ABSOLUTE)
  get_filename_component(family ${folder} NAME)

  set(library onnxcc::kit)
  onnxcc_split_sources(${folder}/shared sources kernels)
  if(sources)
    set(library ${family}_shared)
    add_library(${library} STATIC ${sources})
    set_target_properties(${library} PROPERTIES POSITION_INDEPENDENT_CODE ON
                                                C_VISIBILITY_PRESET hidden)
    target_link_libraries(${library} PUBLIC onnxcc::kit)
    onnxcc_embed_kernels(${library} PUBLIC KERNELS ${kernels})
  endif()

  onnxcc_split_sources(${folder} sources kernels)
  foreach(source IN LISTS sources)
    get_filename_component(name ${source} NAME_WLE)
    set(embedded "")
    if(${name}_kernel.c IN_LIST arg_TEXT_KERNELS)
      set(embedded TEXT_KERNELS ${folder}/${name}_kernel.c)
    elseif(${folder}/${name}_kernel.c IN_LIST kernels)
      set(embedded KERNELS ${folder}/${name}_kernel.c)
    endif()
    if(arg_OUTPUT_DIRECTORY)
      list(APPEND embedded OUTPUT_DIRECTORY ${arg_OUTPUT_DIRECTORY})
    endif()
    onnxcc_add_plugin(op_${name} ${source} ${embedded})
    set_target_properties(op_${name} PROPERTIES OUTPUT_NAME ${name})
    target_link_libraries(op_${name} PRIVATE ${library})
  endforeach()
endfunction()
