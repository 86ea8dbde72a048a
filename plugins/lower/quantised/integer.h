/* Rewrites quantised models to work on their codes. Each QuantizeLinear asks for the codes of
 * its input, and that request goes back through the float nodes until it meets other codes. */
#ifndef ONNXCC_INTEGER_H
#define ONNXCC_INTEGER_H

#include <onnxcc/codes.h>
#include <onnxcc/kit/integer_ops.h>
#include <onnxcc/kit/layers.h>

typedef struct {
    occ_value *codes; /* NULL if there are none */
    occ_coding coding;
} coded;

/* The codes that are asked for. */
typedef struct {
    occ_node *root; /* which asks */
    occ_coding coding;
    int low, high;
    int depth; /* of nodes passed so far */
} request;

enum { DEEPEST_REQUEST = 16 };

/* coding.c */
/* False unless the operands are constants with one element, and the codes have 8 or 16 bits. */
bool read_coding(occ_value *scale, occ_value *zero_point, occ_type type, occ_coding *coding);
/* The same for a QuantizeLinear or a DequantizeLinear. */
bool coding_of(occ_node *node, occ_coding *coding);
bool same_coding(occ_coding a, occ_coding b);
bool is_code_type(occ_type type);
static inline bool is_wide(occ_type type) {
    return occ_type_bits(type) == 16;
}
int lowest_code(occ_type type);
int highest_code(occ_type type);
request request_for(occ_node *root, occ_coding coding);
layer_result result_for(request asked);
/* Through QuantizeLinear and DequantizeLinear, so in float: meant for constants. */
occ_value *quantised_as(occ_node *node, occ_value *x, occ_coding coding);
occ_value *dequantised(occ_node *node, coded x);
/* Gives up the request, and tells the user why. */
OCC_NORETURN void stay_in_float(request asked, occ_node *node, const char *reason);

/* rounding.c */
/* The code for scaled / 2^shift steps. `scaled` is an int32 or an int64, and `shift` 1 or more. */
occ_expr *nearest_code(layer_result result, occ_expr *scaled, occ_expr *shift);
/* The code for sum * factor steps. */
occ_expr *rescaled(layer_result result, occ_expr *sum, double factor);
/* The same for a float. */
occ_expr *code_for_steps(layer_result result, occ_expr *steps);
/* The code for one filter's `total`, in a layer that has factors. An int64 has 40 bits at most. */
occ_expr *filter_code(occ_node *node, const weighted_sum *sum, occ_expr *total, occ_expr *filter);
occ_value *clamped_codes(occ_node *node, occ_value *codes, request asked);

/* moves.c: nodes that only choose among the elements of their first input. */
// clang-format off
#define EACH_PLAIN_MOVE(X)                                                                         \
    X("DepthToSpace") X("Expand") X("Flatten") X("Gather") X("GatherElements") X("GatherND")       \
    X("Identity") X("Reshape") X("Slice") X("SpaceToDepth") X("Split") X("Squeeze") X("Tile")      \
    X("Transpose") X("Unsqueeze")
// clang-format on
bool is_move(occ_node *node);
/* The output `y` of a move, for codes in place of that input. */
occ_value *moved(occ_node *move, occ_value *y, coded x);
/* The codes that `x` is dequantised from, perhaps with moves between. */
coded source_of(occ_value *x);
/* The same for an operand that must have them. */
coded coded_operand(request asked, occ_node *node, int position);

/* Each of these gives the codes of a node's output. */
occ_value *encode_by_table(occ_node *node, request asked);    /* tables.c; NULL if it cannot */
occ_value *encode_sum(occ_node *node, request asked);         /* pairs.c */
occ_value *encode_product(occ_node *node, request asked);     /* pairs.c */
occ_value *encode_window_mean(occ_node *node, request asked); /* reductions.c */
occ_value *encode_mean(occ_node *node, request asked);        /* reductions.c */
occ_value *encode_total(occ_node *node, request asked);       /* reductions.c */
occ_value *encode_extreme(occ_node *node, request asked);     /* reductions.c */
occ_value *encode_softmax(occ_node *node, request asked);     /* reductions.c */
/* layers.c */
occ_value *encode_conv(occ_node *node, request asked);
occ_value *encode_gemm(occ_node *node, request asked);
occ_value *encode_matmul(occ_node *node, request asked);
/* NULL unless the node is an Add of a constant row to a MatMul. */
occ_value *encode_biased_matmul(occ_node *node, request asked);

/* short.c; these give NULL where they do not suit. */
occ_value *encode_by_curve(occ_node *node, request asked);
occ_value *encode_short_product(occ_node *node, coded a, coded b, double factor, request asked);

/* tables.c */
occ_value *recoded(occ_node *node, coded x, request asked);

/* The fusions that plugin.c lists, and the formulas of layers of codes. */
void fuse_quantise(occ_node *node);
void fuse_position_of_extreme(occ_node *node);
void note_float_tail(occ_node *node);
void fuse_qlinear_conv(occ_node *node);
void fuse_qlinear_matmul(occ_node *node);
void describe_results(occ_node *node);
void describe_qlinear_ends(occ_node *node);
void offer_input(occ_node *node);
void offer_output(occ_node *node);
occ_value *mean_of_code_windows(occ_node *node, const pool_layer *layer);
occ_expr *code_sum_element(occ_node *node, occ_expr *const in[]);

#endif
