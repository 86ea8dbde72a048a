#include <onnxcc/compound.h>
#include <onnxcc/kit/schemas.h>
#include <onnxcc/plugin.h>

/* Exporters declare the counter and the condition as scalars, or as lists of one element. */
static occ_value *as_declared(occ_node *node, const occ_graph *body, int position, occ_expr *x) {
    occ_expr *one = occ_size(node, 1);
    return occ_fill(node, occ_graph_input_rank(body, position) > 0 ? OCC_AXES(one) : OCC_NO_AXES,
                    x);
}

/* The body takes the turn's number and the condition, then the carried values. */
static void loop_body(occ_node *node, const occ_loop *loop, occ_expr *turn,
                      occ_value *const carried[], occ_value *results[]) {
    occ_value **inputs = occ_allocate(node, (size_t)loop->carried_count + 1, sizeof(occ_value *));
    inputs[0] = as_declared(node, loop->state, 0, turn);
    for (int i = 0; i < loop->carried_count; i++)
        inputs[1 + i] = carried[i];
    occ_expand(node, loop->state, inputs, results);
    if (occ_form_of(results[0]) != OCC_TENSOR || occ_type_of(results[0]) != OCC_BOOL)
        occ_refuse(node, "the first output of body is %s, but must be the condition",
                   occ_describe(results[0]));
    occ_expr *goes_on = occ_scalar(node, results[0]);
    if (occ_rank(results[0]) != occ_rank(carried[0]))
        results[0] = as_declared(node, loop->state, 1, goes_on);
}

static void define_loop(occ_node *node) {
    occ_graph *body = occ_attr_graph(node, "body");
    occ_value *turns = occ_input(node, 0), *condition = occ_input(node, 1);
    int carried = occ_input_count(node) > 2 ? occ_input_count(node) - 1 : 1,
        results = occ_graph_output_count(body);
    if (occ_graph_input_count(body) != carried + 1 || results < carried ||
        results <= occ_output_count(node))
        occ_refuse(node,
                   "with %d carried values and %d outputs, body needs %d inputs and %d outputs, "
                   "but has %d and %d",
                   carried - 1, occ_output_count(node), carried + 1, occ_output_count(node) + 1,
                   occ_graph_input_count(body), results);
    if (!turns && !condition)
        occ_refuse(node, "has neither a trip count nor a condition, and so would never end");
    occ_loop loop = {.turns = turns ? occ_scalar(node, turns) : NULL,
                     .has_condition = condition != NULL,
                     .carried_count = carried,
                     .gathered_count = results - carried,
                     .values = occ_allocate(node, (size_t)results, sizeof(occ_value *)),
                     .body = loop_body,
                     .state = body};
    loop.values[0] = as_declared(
        node, body, 1, condition ? occ_scalar(node, condition) : occ_integer(node, OCC_BOOL, true));
    for (int i = 1; i < carried; i++)
        loop.values[i] = occ_input(node, 1 + i);
    occ_repeat(node, &loop);
    for (int i = 1; i < results; i++)
        occ_set_output(node, i - 1, loop.values[i]);
}

OCC_PLUGIN({.schema = &onnx_Loop, .since = 1, .define = define_loop})
