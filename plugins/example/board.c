/* Support for an imaginary board: its own Conv, a fusion and a target. This is valid C and C++. */
#include <string.h>

#include <onnxcc/plugin.h>

#include "board_kernel.h"

/* A Conv with a bias, another type or any other attribute goes to onnxcc's own. */
static const occ_schema filter_schema = {
    .name = "Conv",
    .signature = "<kernel_shape?: ints> (X: float, W: float) -> (Y: float)",
};

static void filter(occ_node *node) {
    occ_value *x = occ_input(node, 0), *w = occ_input(node, 1);
    if (occ_rank(x) != 3 || occ_rank(w) != 3 || !occ_is(occ_dim(x, 1), 1) ||
        occ_count(w) != occ_dim(w, 2))
        occ_decline(node, "the board filters one channel along one axis");
    occ_expr *taps = occ_dim(w, 2), *outputs = occ_plus(occ_sub(occ_dim(x, 2), taps), 1);
    occ_require(node, occ_less_equal(taps, occ_dim(x, 2)), "%s is shorter than the filter",
                occ_describe(x));

    occ_value *y = occ_tensor(node, OCC_FLOAT, occ_with(occ_shape_of(x), 2, outputs));
    occ_index signal = occ_index_over(node, OCC_AXES(occ_dim(x, 0)));
    occ_arg *shape = occ_pass_struct(node, filter_shape, OCC_MEMBER(filter_shape, outputs, outputs),
                                     OCC_MEMBER(filter_shape, taps, taps));
    occ_call_over(node, signal, &board_filter_kernel, occ_writes_at(y, signal),
                  occ_reads_at(x, signal), occ_reads(w), shape);
    occ_set_output(node, 0, y);
}

static void fuse_inverse_root(occ_node *root) {
    occ_value *x = occ_input(root, 0);
    occ_node *next = occ_only_reader(occ_output(root, 0));
    bool is_for_board = strcmp(occ_target_of(root)->name, "board") == 0;
    if (!is_for_board || !occ_is_op(next, "Reciprocal") || occ_type_of(x) != OCC_FLOAT)
        return;
    occ_value *y = occ_tensor(root, OCC_FLOAT, occ_shape_of(x));
    occ_call(root, &board_inverse_root_kernel, occ_writes(y), occ_reads(x), occ_pass(occ_count(x)));
    occ_replace(root, occ_output(next, 0), y);
}

static const occ_operator operators[] = {{.schema = &filter_schema, .since = 1, .define = filter},
                                         {0}};

static const occ_fusion fusions[] = {{"Sqrt", OCC_TARGET, fuse_inverse_root}, {0}};

static const occ_target targets[] = {{.name = "board",
                                      .about = "an imaginary board",
                                      .compiler_flags = "-fno-math-errno",
                                      .base = "generic"},
                                     {0}};

OCC_MODULE(.operators = operators, .fusions = fusions, .targets = targets)
