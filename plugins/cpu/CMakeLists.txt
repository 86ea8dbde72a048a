file(GLOB sources CONFIGURE_DEPENDS *.c cortex_m/*layers.c)
file(GLOB back_ends CONFIGURE_DEPENDS vec/vec_*.h)
onnxcc_add_plugin(cpu ${sources}
  KERNELS cortex_m/cortex_pack.c
          kernels/integer_pack.c kernels/narrow_pack.c kernels/pack.c kernels/winograd_filters.c
  TEXT_KERNELS cortex_m/cortex_conv.c cortex_m/cortex_light.c
               kernels/attention.c kernels/attention_halves.c kernels/block_product.c
               kernels/conv.c kernels/depthwise.c kernels/gemm.c kernels/gemv.c
               kernels/integer_conv.c kernels/integer_depthwise.c kernels/plain_integer.c
               kernels/narrow.c kernels/softmax.c kernels/winograd.c
  SOURCES_AS_TEXT ${back_ends} cortex_m/dsp.h cortex_m/helium.h
  PROVIDED vec.h)
target_link_libraries(cpu PRIVATE onnxcc::kit)
