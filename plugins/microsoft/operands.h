/* What the pack's operators share: checks, and short ways to build standard nodes. */
#ifndef MICROSOFT_OPERANDS_H
#define MICROSOFT_OPERANDS_H

#include <onnxcc/kit/checks.h>

/* For the last axis. */
void expect_width(occ_node *node, const char *name, const occ_value *x, occ_expr *width);
void expect_omitted(occ_node *node, int position, const char *name);
/* For an int attribute of which only one value is supported. */
void expect_setting(occ_node *node, const char *name, int64_t supported);

/* float16 and bfloat16 become float, so that a result is rounded once, by set_result. */
occ_value *wide_input(occ_node *node, int position);
void set_result(occ_node *node, int position, occ_value *y, occ_type type);

occ_value *number_like(occ_node *node, const occ_value *x, double number);
/* `x` itself if the other operand is NULL, or 1. */
occ_value *plus(occ_node *node, occ_value *x, occ_value *term);
occ_value *times(occ_node *node, occ_value *x, double factor);
/* x * sigmoid(alpha * x) */
occ_value *swish(occ_node *node, occ_value *x, double alpha);
occ_value *flattened(occ_node *node, occ_value *x);
/* NULL stays NULL. */
occ_value *slice_of(occ_node *node, occ_value *x, int axis, occ_expr *first, occ_expr *count);
/* One place along an axis, which is dropped. NULL stays NULL. */
occ_value *layer_of(occ_node *node, occ_value *x, int axis, int place);
/* Along a new axis. */
occ_value *stacked(occ_node *node, int axis, int count, occ_value *const layers[]);
/* `op` with those attributes of the node that describe a sliding window, for occ_build. */
const char *with_window(occ_node *node, const char *op);

/* The float product of codes, each with its scale and optional zero point. */
typedef struct {
    occ_value *codes, *scale, *zero_point;
} quantised;

quantised quantised_dynamically(occ_node *node, occ_value *x);
occ_value *real_product(occ_node *node, quantised a, quantised b);

#endif
