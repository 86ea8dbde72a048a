/* Operators and a fusion that each break one rule of the verifier, chosen by an attribute. */
#include <onnxcc/plugin.h>

enum { STRAY_INDEX, INDEX_AFTER_ITS_SUM, UNWRITTEN, REPEATED_LOOP, REAL_INDEX };

static occ_value *stray_index(occ_node *node, occ_value *x) {
    occ_index at = occ_index_over(node, occ_shape_of(x));
    occ_index other = occ_index_over(node, occ_shape_of(x));
    return occ_formula(node, at, occ_load(x, other));
}

static void define(occ_node *node) {
    occ_value *x = occ_input(node, 0), *y = occ_tensor(node, OCC_FLOAT, occ_shape_of(x));
    occ_index at = occ_index_over(node, occ_shape_of(x));
    occ_expr *element = occ_load(x, at);
    switch (occ_attr_int(node, "kind")) {
    case STRAY_INDEX: y = stray_index(node, x); break;
    case INDEX_AFTER_ITS_SUM:
        y = occ_fill(node, occ_shape_of(x), occ_add(occ_sum(at, element), element));
        break;
    case REPEATED_LOOP: occ_assign(node, occ_join(at, at), y, at, element); break;
    case REAL_INDEX: occ_assign(node, at, y, OCC_AXES(element), element); break;
    default: break;
    }
    occ_set_output(node, 0, y);
}

static void replace_with_stray_index(occ_node *root) {
    occ_replace(root, occ_output(root, 0), stray_index(root, occ_input(root, 0)));
}

/* Reads a tensor before the assignment that fills it, which only the order of the steps shows. */
static void read_too_early(occ_node *node) {
    occ_value *x = occ_input(node, 0);
    occ_value *late = occ_tensor(node, OCC_FLOAT, occ_shape_of(x));
    occ_value *y = occ_tensor(node, OCC_FLOAT, occ_shape_of(x));
    occ_index at = occ_index_over(node, occ_shape_of(x));
    occ_assign(node, occ_index_over(node, OCC_AXES(occ_size(node, 0))), late,
               OCC_AXES(occ_size(node, 0)), occ_real(node, OCC_FLOAT, 0));
    occ_assign(node, at, y, at, occ_load(late, at));
    occ_assign(node, at, late, at, occ_load(x, at));
    occ_set_output(node, 0, y);
}

static const occ_schema mistake = {
    .domain = "test", .name = "Mistake", .signature = "<kind: int> (x: float) -> (y: float)"};
static const occ_schema early = {
    .domain = "test", .name = "Early", .signature = "(x: float) -> (y: float)"};
static const occ_operator operators[] = {{.schema = &mistake, .since = 1, .define = define},
                                         {.schema = &early, .since = 1, .define = read_too_early},
                                         {0}};
static const occ_fusion fusions[] = {{"Neg", OCC_CANONICALISE, replace_with_stray_index}, {0}};

OCC_MODULE(.operators = operators, .fusions = fusions)
