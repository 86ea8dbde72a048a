/* Storage that a branch or a loop writes. */
#include "resolve/resolver.h"

occ_value *new_variable(occ_node *node, occ_type type, occ_shape shape) {
    occ_value *variable = new_value(node->program, type, shape);
    variable->producer = node;
    variable->is_variable = true;
    return variable;
}

/* `source` goes into the axes that follow `at`. */
void store_variable(occ_node *node, occ_value *variable, occ_index at, occ_value *source) {
    occ_index loops = occ_index_over(node, occ_shape_of(source));
    add_assignment(node, loops, variable, occ_join(at, loops), occ_load(source, loops));
}
