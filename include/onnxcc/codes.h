/* A model's quantised inputs and outputs, for fusions of the phase OCC_INTERFACE. */
#ifndef ONNXCC_CODES_H
#define ONNXCC_CODES_H

#include <onnxcc/plugin.h>

/* Integers that stand for (code - zero_point) * scale. */
typedef struct {
    occ_type type;
    float scale;
    int zero_point;
} occ_coding;

/* If `x` is one of the model's inputs or outputs, its header gives this scale and zero point. */
OCC_API void occ_declare_coding(occ_value *x, occ_coding coding);
/* Whether `x` is an input or output that the user wants as codes, with --io quantized. */
OCC_API bool occ_wants_codes(const occ_value *x);
/* The codes that the caller gives in place of that input, whose readers must all be replaced. */
OCC_API occ_value *occ_input_codes(occ_node *root, occ_value *x, occ_coding coding);
/* The caller gets `codes` in place of that output. */
OCC_API void occ_output_codes(occ_node *root, occ_value *y, occ_value *codes, occ_coding coding);

#endif
