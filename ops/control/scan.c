#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

/* What one scan walks along, each with that axis first. */
typedef struct {
    occ_value **sequences;
    int count;
    occ_ints directions;
} scan_inputs;

static occ_value *item_of(occ_node *node, occ_value *x, occ_expr *position) {
    occ_index at = occ_index_over(node, occ_part(occ_shape_of(x), 1, occ_rank(x)));
    return occ_formula(node, at, occ_load(x, occ_join(OCC_AXES(position), at)));
}

static occ_expr *counted_back(occ_expr *position, occ_expr *length) {
    return occ_sub(occ_plus(length, -1), position);
}

static occ_ints setting_for_each(occ_node *node, const char *name, int count) {
    occ_ints given = occ_attr_ints(node, name);
    if (given.count != 0 && given.count != count)
        occ_refuse(node, "%s has %s, but needs %d", name,
                   occ_plural(node, given.count, "value", "values"), count);
    return given.count ? given
                       : (occ_ints){count, occ_allocate(node, (size_t)count, sizeof(int64_t))};
}

static occ_ints directions_of(occ_node *node, const char *name, int count) {
    occ_ints directions = setting_for_each(node, name, count);
    for (int i = 0; i < count; i++)
        if (directions.at[i] != 0 && directions.at[i] != 1)
            occ_refuse(node, "%s has the value %lld, but each must be 0 or 1", name,
                       (long long)directions.at[i]);
    return directions;
}

static void scan_body(occ_node *node, const occ_loop *loop, occ_expr *turn,
                      occ_value *const carried[], occ_value *results[]) {
    const scan_inputs *scanned = loop->state;
    occ_value **inputs = occ_allocate(node, (size_t)loop->carried_count + (size_t)scanned->count,
                                      sizeof(occ_value *));
    for (int i = 0; i < loop->carried_count; i++)
        inputs[i] = carried[i];
    for (int i = 0; i < scanned->count; i++)
        inputs[loop->carried_count + i] =
            item_of(node, scanned->sequences[i],
                    scanned->directions.at[i] ? counted_back(turn, loop->turns) : turn);
    occ_expand(node, occ_attr_graph(node, "body"), inputs, results);
}

/* Checks the counts, for operands from `first` on, and gives a loop that lacks only its work. */
static occ_loop empty_loop(occ_node *node, int first) {
    const occ_graph *body = occ_attr_graph(node, "body");
    int operands = occ_input_count(node) - first, results = occ_output_count(node);
    long long scanned = occ_attr_int(node, "num_scan_inputs");
    if (scanned < 1 || scanned > operands || operands - scanned > results)
        occ_refuse(node, "num_scan_inputs is %lld, which does not suit %d inputs and %d outputs",
                   scanned, operands, results);
    if (occ_graph_input_count(body) != operands || occ_graph_output_count(body) != results)
        occ_refuse(node, "body needs %d inputs and %d outputs, but has %d and %d", operands,
                   results, occ_graph_input_count(body), occ_graph_output_count(body));
    return (occ_loop){
        .carried_count = operands - (int)scanned,
        .gathered_count = results - (operands - (int)scanned),
        .values = occ_allocate(node, (size_t)operands + (size_t)results, sizeof(occ_value *))};
}

static occ_expr *common_length(occ_node *node, occ_value *const each[], int count) {
    occ_expr *length = occ_dim(each[0], 0);
    for (int i = 1; i < count; i++)
        length = occ_same(node, length, occ_dim(each[i], 0), "%s and %s differ in length",
                          occ_describe(each[0]), occ_describe(each[i]));
    return length;
}

/* `loop.values` holds the states, then the sequences. `turns` may be NULL, for all there are. */
static void run_scan(occ_node *node, occ_loop loop, const char *directions, occ_expr *turns) {
    scan_inputs scanned = {.count = (int)occ_attr_int(node, "num_scan_inputs")};
    scanned.directions = directions_of(node, directions, scanned.count);
    scanned.sequences = occ_allocate(node, (size_t)scanned.count, sizeof(occ_value *));
    for (int i = 0; i < scanned.count; i++)
        scanned.sequences[i] = loop.values[loop.carried_count + i];
    occ_expr *length = common_length(node, scanned.sequences, scanned.count);
    loop.turns = turns ? occ_bounded(node, turns, length) : length;
    loop.body = scan_body;
    loop.state = &scanned;
    occ_repeat(node, &loop);
}

static occ_value *with_axis_moved(occ_node *node, occ_value *x, int from, int to) {
    int order[OCC_MAX_RANK];
    for (int axis = 0, next = 0; axis < occ_rank(x); axis++) {
        next += next == from;
        order[axis] = axis == to ? from : next++;
    }
    return occ_transposed(node, x, order);
}

static void scan(occ_node *node) {
    occ_loop loop = empty_loop(node, 0);
    int states = loop.carried_count;
    occ_ints axes = setting_for_each(node, "scan_input_axes", occ_input_count(node) - states);
    for (int i = 0; i < occ_input_count(node); i++) {
        occ_value *x = loop.values[i] = occ_input(node, i);
        if (i >= states)
            loop.values[i] = with_axis_moved(
                node, x, occ_axis(node, "scan_input_axes", axes.at[i - states], occ_rank(x)), 0);
    }
    run_scan(node, loop, "scan_input_directions", NULL);

    axes = setting_for_each(node, "scan_output_axes", loop.gathered_count);
    occ_ints directions = directions_of(node, "scan_output_directions", loop.gathered_count);
    for (int i = 0; i < occ_output_count(node); i++) {
        occ_value *y = loop.values[i];
        if (i >= states && directions.at[i - states]) {
            occ_index at = occ_index_over(node, occ_shape_of(y));
            y = occ_formula(node, at,
                            occ_load(y, occ_with(at, 0, counted_back(at.at[0], occ_dim(y, 0)))));
        }
        if (i >= states)
            y = with_axis_moved(
                node, y, 0, occ_axis(node, "scan_output_axes", axes.at[i - states], occ_rank(y)));
        occ_set_output(node, i, y);
    }
}

/* At opset 8 every operand has a batch axis first, and each sequence may stop early. */
static void scan_one_of_batch(occ_node *node, const occ_loop *batch, occ_expr *which,
                              occ_value *const carried[], occ_value *results[]) {
    (void)carried;
    occ_value *lengths = occ_input(node, 0);
    occ_loop loop = empty_loop(node, 1);
    for (int i = 1; i < occ_input_count(node); i++)
        loop.values[i - 1] = item_of(node, occ_input(node, i), which);
    occ_expr *longest = occ_dim(loop.values[loop.carried_count], 0);
    run_scan(node, loop, "directions",
             lengths
                 ? occ_load(occ_reshaped(node, lengths, OCC_AXES(batch->turns)), OCC_AXES(which))
                 : NULL);
    for (int i = 0; i < occ_output_count(node); i++) {
        occ_value *y = results[i] = loop.values[i];
        if (i < loop.carried_count)
            continue;
        occ_index at = occ_index_over(node, occ_with(occ_shape_of(y), 0, longest));
        occ_expr *element = occ_load(y, at);
        results[i] = occ_formula(
            node, at, occ_select(occ_less(at.at[0], occ_dim(y, 0)), element, occ_like(element, 0)));
    }
}

static void scan_8(occ_node *node) {
    occ_loop batch = empty_loop(node, 1);
    for (int i = 1; i < occ_input_count(node); i++)
        batch.values[i - 1] = occ_input(node, i);
    batch.turns = common_length(node, batch.values, occ_input_count(node) - 1);
    batch.carried_count = 0;
    batch.gathered_count = occ_output_count(node);
    batch.body = scan_one_of_batch;
    occ_repeat(node, &batch);
    for (int i = 0; i < occ_output_count(node); i++)
        occ_set_output(node, i, batch.values[i]);
}

OCC_PLUGIN({.schema = &onnx_Scan, .since = 8, .define = scan_8},
           {.schema = &onnx_Scan, .since = 9, .define = scan})
