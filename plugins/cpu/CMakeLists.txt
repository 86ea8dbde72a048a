file(GLOB sources CONFIGURE_DEPENDS *.c)
file(GLOB back_ends CONFIGURE_DEPENDS vec/vec_*.h)
onnxcc_add_plugin(cpu ${sources}
  KERNELS kernels/integer_pack.c kernels/narrow_pack.c kernels/pack.c kernels/winograd_filters.c
  TEXT_KERNELS kernels/attention.c kernels/conv.c kernels/depthwise.c kernels/gemm.c kernels/gemv.c
               kernels/integer_conv.c kernels/integer_depthwise.c kernels/plain_integer.c
               kernels/narrow.c kernels/softmax.c kernels/winograd.c
  SOURCES_AS_TEXT ${back_ends}
  PROVIDED vec.h)
target_link_libraries(cpu PRIVATE onnxcc_op_common)
