/* Attention over a cache of float16s, which are widened a pass at a time. */
#ifndef ONNXCC_CPU_ATTENTION_HALVES_C
#define ONNXCC_CPU_ATTENTION_HALVES_C

#include "attention.c"
#include "narrow.c"

/* As cached_attention. `scratch` starts with room for a pass, as that of narrow_gemm. */
static void cached_attention_of_halves(float *out, const float *q, const uint16_t *k,
                                       const uint16_t *v, const float *hiding, const float *mask,
                                       const int32_t *spans, float *scratch,
                                       const attention_shape *shape, ptrdiff_t call, ptrdiff_t part,
                                       ptrdiff_t parts) {
    static const narrow_shape halves = {NARROW_HALVES, 0, 0, 0};
    const narrow_matrix keys = {{widen_16_bits}, k, NULL, NULL, scratch, &halves};
    const narrow_matrix values = {{widen_16_bits}, v, NULL, NULL, scratch, &halves};
    const attention_panels panels = {NULL,           NULL,        &keys.source,
                                     &values.source, shape->room, shape->room};
    const key_masks masks = {hiding, mask, spans};
    ptrdiff_t step;
    const ptrdiff_t first = first_tile(shape, call, part, parts, &step);
    attend_to_panels(out, q, &panels, masks, scratch + shape->widened_floats, shape, first, step);
}

#endif
