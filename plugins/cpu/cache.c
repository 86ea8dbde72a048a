#include "cache.h"

#include <onnxcc/memory.h>

/* One head of a state, as a matrix that is multiplied from the left. */
typedef struct {
    occ_value *state;
    int row_axis, column_axis;
    occ_index head; /* its place in the other axes */
} state_matrix;

static occ_index other_axes(occ_index index, const state_matrix *matrix) {
    occ_index others = {0};
    for (int axis = 0; axis < index.rank; axis++)
        if (axis != matrix->row_axis && axis != matrix->column_axis)
            occ_append(&others, index.at[axis]);
    return others;
}

/* Its rows and columns must be whole axes of the state, and nothing else may depend on them. */
static bool find_matrix(occ_node *node, occ_value *x, occ_index head, state_matrix *found) {
    occ_shape sizes = OCC_AXES(occ_dim(x, -2), occ_dim(x, -1));
    occ_index within = occ_index_over(node, sizes), at = occ_join(head, within);
    occ_index elsewhere = occ_join(head, occ_index_over(node, sizes));
    *found = (state_matrix){occ_state_behind(x, &at), -1, -1, {0}};
    if (!found->state || occ_known_int(within.at[0], NULL) || occ_known_int(within.at[1], NULL) ||
        occ_state_behind(x, &elsewhere) != found->state)
        return false;
    for (int axis = 0; axis < at.rank; axis++) {
        if (at.at[axis] == within.at[0] && found->row_axis < 0)
            found->row_axis = axis;
        else if (at.at[axis] == within.at[1] && found->column_axis < 0)
            found->column_axis = axis;
        else if (at.at[axis] != elsewhere.at[axis])
            return false;
    }
    found->head = other_axes(at, found);
    return found->row_axis >= 0 && found->column_axis >= 0;
}

/* In the order of pack_panels, for a matrix of so many rows and columns. */
static occ_arg *in_panels(occ_node *node, const state_matrix *matrix, int64_t rows,
                          int64_t columns) {
    occ_index at = occ_index_over(node, occ_shape_of(matrix->state));
    occ_expr *offset =
        place_in_panels(node, at.at[matrix->row_axis], at.at[matrix->column_axis], rows, columns);
    occ_shape shape = other_axes(occ_shape_of(matrix->state), matrix);
    occ_append(&shape, occ_size(node, rows * columns));
    occ_value *panels = occ_arrange_state(matrix->state, at, shape,
                                          occ_join(other_axes(at, matrix), OCC_AXES(offset)));
    return occ_reads_at(panels, matrix->head);
}

cache_panels panels_in_state(occ_node *node, const attention_layer *layer, occ_index key_head,
                             occ_index value_head) {
    state_matrix keys, values;
    if (!find_matrix(node, layer->keys, key_head, &keys) ||
        !find_matrix(node, layer->v, value_head, &values))
        return (cache_panels){0};
    cache_panels found = {.type = occ_type_of(keys.state)};
    occ_expr *room = occ_dim(keys.state, keys.column_axis);
    if (found.type != occ_type_of(values.state) || keys.state == values.state ||
        (found.type != OCC_FLOAT && found.type != OCC_FLOAT16) ||
        occ_dim(values.state, values.row_axis) != room ||
        occ_dim(keys.state, keys.row_axis) != occ_dim(layer->q, -1) ||
        occ_dim(values.state, values.column_axis) != occ_dim(layer->v, -1))
        return (cache_panels){0};
    found.room = rounded_up(occ_estimate(room), strip_of(node));
    found.keys = in_panels(node, &keys, occ_estimate(occ_dim(layer->q, -1)), found.room);
    found.values = in_panels(node, &values, found.room,
                             rounded_up(occ_estimate(occ_dim(layer->v, -1)), lanes_of(node)));
    return found.keys && found.values ? found : (cache_panels){0};
}
