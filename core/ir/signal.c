/* --stream, while the program still describes whole signals. */
#include <onnxcc/stream.h>

#include "ir/program.h"

bool grows_with_signal(occ_expr *x) {
    const symbol *length = x->program->stream.length;
    return length && x->flags & HAS_SYMBOL && mentions(x, length->expr);
}

int64_t signal_rate(occ_expr *size) {
    if (term_count(size) != 1 || term_at(size, 0).monomial != size->program->stream.length->expr)
        return 0;
    return term_at(size, 0).factor > 0 ? term_at(size, 0).factor : 0;
}

bool occ_is_streamed(const occ_node *node) {
    return node->program->stream.stride > 0;
}

int occ_time_axis(const occ_value *x) {
    for (int axis = 0; x && axis < x->rank; axis++)
        if (grows_with_signal(x->dims[axis]))
            return axis;
    return -1;
}

int64_t occ_block_steps(const occ_value *x) {
    const program *owner = x->program;
    int axis = occ_time_axis(x);
    return axis < 0
               ? 0
               : owner->options->stream.high / owner->stream.stride * signal_rate(x->dims[axis]);
}

void occ_declare_window(occ_node *node, int64_t stride, int64_t span) {
    for (int i = 0; i < node->input_count; i++) {
        if (occ_time_axis(occ_input(node, i)) < 0)
            continue;
        if (stride < 1 || span < 1)
            occ_refuse(node, "its plugin declares a window with no stride or no span");
        node->window_stride = stride;
        node->window_span = span;
    }
}

void occ_declare_carried(occ_node *node, int input, int output, occ_shape shape) {
    if (input < 0 || output < 0)
        occ_refuse(node, "its plugin declares that it carries an operand with a negative position");
    if (node->window_span)
        PUSH(node->program->ctx, node->carried, ((carried_operand){input, output, shape}));
}
