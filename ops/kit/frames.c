#include <onnxcc/kit/frames.h>

#include <onnxcc/kit/reduce.h>

enum { MOST_NODES = 48, MOST_VALUES = 2 * MOST_NODES, MOST_OPERANDS = 8, NO_AXIS = -1 };

typedef struct {
    occ_value *value;
    int axis;
} framed;

struct frame_chain {
    occ_node *root;
    occ_node *nodes[MOST_NODES]; /* each after those that it reads */
    framed values[MOST_VALUES];
    int node_count, value_count, end;
};

static bool is_one_of(const occ_node *node, const char *const ops[]) {
    while (*ops && !occ_is_op(node, *ops))
        ops++;
    return *ops != NULL;
}

#define IS_ONE_OF(node, ...) is_one_of(node, (const char *const[]){__VA_ARGS__, NULL})

static bool only_reshapes(const occ_node *node) {
    return IS_ONE_OF(node, "Reshape", "Squeeze", "Unsqueeze", "Flatten", "Identity");
}

static bool is_elementwise(const occ_node *node) {
    return IS_ONE_OF(node, "Abs", "Add", "Cast", "Clip", "Div", "Exp", "LeakyRelu", "Log", "Log1p",
                     "Max", "Min", "Mul", "Neg", "Pow", "Reciprocal", "Relu", "Sigmoid", "Sqrt",
                     "Sub", "Sum", "Tanh") &&
           !occ_has_attr(node, "axis");
}

static int place_of(const frame_chain *chain, const occ_value *x) {
    for (int i = 0; x && i < chain->value_count; i++)
        if (chain->values[i].value == x)
            return i;
    return -1;
}

static int axis_of(const frame_chain *chain, const occ_value *x) {
    int place = place_of(chain, x);
    return place < 0 ? NO_AXIS : chain->values[place].axis;
}

static int broadcast_axis(const frame_chain *chain, occ_node *node) {
    int rank = occ_rank(occ_output(node, 0)), found = NO_AXIS;
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < occ_input_count(node); i++) {
            occ_value *x = occ_input(node, i);
            if (!x)
                continue;
            int own = axis_of(chain, x), shift = rank - occ_rank(x);
            if (pass == 0 && own != NO_AXIS)
                found = own + shift;
            if (pass == 1 &&
                (own != NO_AXIS ? own + shift != found
                                : found >= shift && !occ_is(occ_dim(x, found - shift), 1)))
                return NO_AXIS;
        }
    }
    return found;
}

static int reshaped_axis(occ_node *node, const occ_value *x, int axis) {
    occ_shape shape = occ_shape_of(occ_output(node, 0));
    occ_expr *before = occ_product(node, occ_part(occ_shape_of(x), 0, axis));
    for (int i = 0; i < shape.rank; i++)
        if (shape.at[i] == occ_dim(x, axis) && occ_product(node, occ_part(shape, 0, i)) == before)
            return i;
    return NO_AXIS;
}

static int transposed_axis(occ_node *node, int rank, int axis) {
    occ_ints order = occ_attr_ints(node, "perm");
    for (int i = 0; i < order.count; i++)
        if (order.at[i] == axis)
            return i;
    return order.count ? NO_AXIS : rank - 1 - axis;
}

static int reduced_axis(occ_node *node, int rank, int axis) {
    axis_set axes = axes_to_reduce(node);
    int left = axis;
    for (int i = 0; i < axis && occ_rank(occ_output(node, 0)) < rank; i++)
        left -= occ_is(axes.has[i], 1);
    return occ_is(axes.has[axis], 0) ? left : NO_AXIS;
}

static bool slices_forwards(occ_node *node) {
    enum { STEPS = 4 };
    occ_value *steps = occ_input(node, STEPS);
    for (int i = 0; steps && i < occ_length(node, steps); i++)
        if (!occ_is(occ_element(steps, i), 1))
            return false;
    return true;
}

static int product_axis(const frame_chain *chain, occ_node *node) {
    occ_value *a = occ_input(node, 0), *b = occ_input(node, 1), *c = occ_input(node, 2);
    int left = axis_of(chain, a), right = axis_of(chain, b);
    if (occ_attr_int_or(node, "transA", 0) ||
        (c && (axis_of(chain, c) != NO_AXIS || occ_rank(c) > 1)))
        return NO_AXIS;
    if (right == NO_AXIS)
        return occ_rank(b) == 2 && left < occ_rank(a) - 1 ? left : NO_AXIS;
    bool is_apart =
        left == NO_AXIS && occ_rank(a) == 2 && occ_rank(b) >= 2 && right != occ_rank(b) - 2;
    return is_apart && occ_is_op(node, "MatMul") ? right : NO_AXIS;
}

/* Where the frames are in the node's outputs; NO_AXIS if it mixes them, or may. */
static int axis_after(const frame_chain *chain, occ_node *node) {
    occ_value *x = occ_input(node, 0);
    int axis = axis_of(chain, x), rank = occ_rank(x), others = 0;
    if (only_reshapes(node))
        return axis == NO_AXIS ? NO_AXIS : reshaped_axis(node, x, axis);
    for (int i = 0; i < occ_input_count(node); i++) {
        occ_value *each = occ_input(node, i);
        if (each && place_of(chain, each) < 0 && !occ_is_constant(each))
            return NO_AXIS;
        others += i > 0 && place_of(chain, each) >= 0;
    }
    if (is_elementwise(node))
        return broadcast_axis(chain, node);
    if (IS_ONE_OF(node, "MatMul", "Gemm"))
        return product_axis(chain, node);
    if (axis == NO_AXIS || (others && !occ_is_op(node, "Concat")))
        return NO_AXIS;
    if (occ_is_op(node, "Transpose"))
        return transposed_axis(node, rank, axis);
    if (IS_ONE_OF(node, "ReduceL1", "ReduceL2", "ReduceMax", "ReduceMean", "ReduceSum",
                  "ReduceSumSquare"))
        return reduced_axis(node, rank, axis);
    if (occ_is_op(node, "Slice"))
        return slices_forwards(node) && occ_dim(occ_output(node, 0), axis) == occ_dim(x, axis)
                   ? axis
                   : NO_AXIS;
    if (!IS_ONE_OF(node, "Concat", "Gather", "Split"))
        return NO_AXIS;
    int along = (int)((occ_attr_int_or(node, "axis", occ_is_op(node, "Concat")) + rank) % rank);
    for (int i = 1; occ_is_op(node, "Concat") && i < occ_input_count(node); i++)
        along = axis_of(chain, occ_input(node, i)) == axis ? along : axis;
    return along == axis  ? NO_AXIS
           : along < axis ? axis + occ_rank(occ_output(node, 0)) - rank
                          : axis;
}

static bool has_node(const frame_chain *chain, const occ_node *node) {
    for (int i = 0; i < chain->node_count; i++)
        if (chain->nodes[i] == node)
            return true;
    return false;
}

static bool take_node(frame_chain *chain, occ_node *node) {
    int outputs = occ_output_count(node);
    if (has_node(chain, node) || chain->node_count == MOST_NODES ||
        chain->value_count + outputs > MOST_VALUES || occ_input_count(node) > MOST_OPERANDS)
        return false;
    for (int i = 0; i < outputs; i++)
        if (!occ_output(node, i))
            return false;
    int axis = occ_input(node, 0) && outputs > 0 ? axis_after(chain, node) : NO_AXIS;
    if (axis == NO_AXIS)
        return false;
    chain->nodes[chain->node_count++] = node;
    for (int i = 0; i < outputs; i++)
        chain->values[chain->value_count++] = (framed){occ_output(node, i), axis};
    return true;
}

static bool take_any_reader(frame_chain *chain) {
    occ_node *reader;
    for (int i = 0; i < chain->value_count; i++)
        for (int position = 0; (reader = occ_reader(chain->values[i].value, position)); position++)
            if (take_node(chain, reader))
                return true;
    return false;
}

/* A value with no known readers may be an output. */
static bool is_needed_outside(const frame_chain *chain, const occ_value *x) {
    occ_node *reader;
    int position = 0;
    while ((reader = occ_reader(x, position)) && has_node(chain, reader))
        position++;
    return reader || position == 0;
}

frame_chain *chain_after(occ_node *node, occ_value *x, int axis) {
    frame_chain *chain = occ_allocate(node, 1, sizeof *chain);
    *chain = (frame_chain){.root = node, .values = {{x, axis}}, .value_count = 1};
    int nodes = 0;
    while (take_any_reader(chain)) {
        int needed = 0, last = 0;
        for (int i = 0; i < chain->value_count; i++)
            if (is_needed_outside(chain, chain->values[i].value))
                needed++, last = i;
        if (needed == 1 && occ_estimate(occ_count(chain->values[last].value)) <=
                               occ_estimate(occ_count(chain_end(chain))))
            chain->end = last, nodes = chain->node_count;
    }
    chain->node_count = nodes;
    return chain;
}

occ_value *chain_end(const frame_chain *chain) {
    return chain->values[chain->end].value;
}

occ_value *chain_on_frames(const frame_chain *chain, occ_value *frames, frame_shortcut *shortcut) {
    occ_value *made[MOST_VALUES] = {frames};
    occ_expr *count = occ_dim(frames, chain->values[0].axis);
    for (int i = 0, next = 1; i < chain->node_count; i++) {
        occ_node *model = chain->nodes[i];
        occ_value *inputs[MOST_OPERANDS] = {0};
        for (int j = 0; j < occ_input_count(model); j++) {
            int place = place_of(chain, occ_input(model, j));
            inputs[j] = place < 0 ? occ_input(model, j) : made[place];
        }
        const framed *old = &chain->values[next];
        if (only_reshapes(model))
            made[next] = occ_reshaped(model, inputs[0],
                                      occ_with(occ_shape_of(old->value), old->axis, count));
        else if (shortcut)
            made[next] = shortcut(model, inputs);
        if (made[next]) {
            next++;
            continue;
        }
        occ_node *rebuilt = occ_rebuild_node(model, "", occ_input_count(model), inputs);
        for (int j = 0; j < occ_output_count(model); j++)
            made[next++] = occ_output(rebuilt, j);
    }
    return made[chain->end];
}

occ_value *chain_of_blocks(const frame_chain *chain, occ_value *blocks) {
    framed end = chain->values[chain->end];
    occ_index at = occ_index_over(chain->root, occ_shape_of(end.value));
    occ_expr *frame = at.at[end.axis], *block = occ_dim(blocks, 1 + end.axis);
    occ_index from =
        occ_join(OCC_AXES(occ_div(frame, block)), occ_with(at, end.axis, occ_mod(frame, block)));
    return occ_formula(chain->root, at, occ_load(blocks, from));
}
