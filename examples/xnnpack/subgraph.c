/* An accelerator: each subgraph of floats becomes a blob among the weights, and one call. */
#include <string.h>

#include "nodes.h"
#include "xnnpack_kernel.h"

enum { SPARE_FLOATS = 4 }; /* XNNPACK may read this far past the end of a tensor */

typedef struct {
    occ_node *whole;
    int tensor_count;
    blob_tensor *tensors;
    const occ_value **values;            /* that each stands for; NULL for a constant */
    occ_value **passed[BLOB_WEIGHT + 1]; /* the kernel's tensors, by role */
    int passed_count[BLOB_WEIGHT + 1];
} builder;

static occ_value *channels_last(occ_node *whole, occ_value *x) {
    return occ_rank(x) == 4 ? occ_transposed(whole, x, (const int[]){0, 2, 3, 1}) : x;
}

static occ_shape shape_with_channels_last(const occ_value *x) {
    occ_shape s = occ_shape_of(x);
    return s.rank == 4 ? OCC_AXES(s.at[0], s.at[2], s.at[3], s.at[1]) : s;
}

static occ_value *room_for(occ_node *whole, const occ_value *x) {
    return occ_tensor(whole, OCC_FLOAT, OCC_AXES(occ_plus(occ_count(x), SPARE_FLOATS)));
}

static occ_value *copied_in(occ_node *whole, occ_value *x) {
    occ_value *room = room_for(whole, x), *ordered = channels_last(whole, x);
    occ_index at = occ_index_over(whole, occ_shape_of(ordered));
    occ_assign(whole, at, room, OCC_AXES(occ_ravel(whole, at, occ_shape_of(ordered))),
               occ_load(ordered, at));
    return room;
}

static occ_value *copied_out(occ_node *whole, occ_value *room, const occ_value *y) {
    occ_index at = occ_index_over(whole, occ_shape_of(y));
    occ_index ordered = at.rank == 4 ? OCC_AXES(at.at[0], at.at[2], at.at[3], at.at[1]) : at;
    occ_expr *position = occ_ravel(whole, ordered, shape_with_channels_last(y));
    return occ_formula(whole, at, occ_load(room, OCC_AXES(position)));
}

static int32_t add_tensor(builder *self, occ_shape shape, blob_role role, occ_value *passed) {
    blob_tensor *tensor = &self->tensors[self->tensor_count];
    *tensor = (blob_tensor){.role = role, .position = self->passed_count[role], .rank = shape.rank};
    for (int axis = 0; axis < shape.rank; axis++)
        tensor->dims[axis] = (int32_t)occ_estimate(shape.at[axis]);
    self->passed[role][self->passed_count[role]++] = passed;
    return self->tensor_count++;
}

static int32_t add_value(builder *self, const occ_value *x, blob_role role, occ_value *passed) {
    self->values[self->tensor_count] = x;
    return add_tensor(self, shape_with_channels_last(x), role, passed);
}

/* What no earlier node has made comes in with each run. That goes for constants too, since a
 * runtime would keep a pointer to those, and the caller may move the weights. */
static int32_t operand(builder *self, occ_value *x, int least_rank) {
    for (int32_t id = 0; id < self->tensor_count; id++)
        if (self->values[id] == x)
            return id;
    while (occ_rank(x) < least_rank)
        x = occ_reshaped(self->whole, x,
                         occ_join(OCC_AXES(occ_size(self->whole, 1)), occ_shape_of(x)));
    return add_value(self, x, BLOB_INPUT, copied_in(self->whole, x));
}

static void add_weights(builder *self, const translation *found, blob_node *row) {
    occ_node *whole = self->whole;
    occ_value *w = row->operation == BLOB_CONV
                       ? channels_last(whole, found->other)
                       : occ_transposed(whole, found->other, (const int[]){1, 0});
    occ_value *bias = found->bias
                          ? found->bias
                          : occ_fill(whole, OCC_AXES(occ_dim(w, 0)), occ_real(whole, OCC_FLOAT, 0));
    row->other = add_tensor(self, occ_shape_of(w), BLOB_WEIGHT, w);
    row->bias = add_tensor(self, occ_shape_of(bias), BLOB_WEIGHT, bias);
}

static int32_t result(builder *self, const occ_subgraph *part, const occ_value *y) {
    for (int i = 0; i < occ_output_count(self->whole); i++)
        if (part->outputs[i] == y)
            return add_value(self, y, BLOB_OUTPUT, room_for(self->whole, y));
    return add_value(self, y, BLOB_INNER, NULL);
}

static blob_node row_for(builder *self, const occ_subgraph *part, occ_node *node) {
    translation found;
    translate(node, &found);
    blob_node row = found.row;
    const occ_value *y = occ_output(node, 0);
    bool has_weights = row.operation == BLOB_CONV || row.operation == BLOB_DENSE;
    int rank = found.other && !has_weights ? occ_rank(y) : 0;
    row.x = operand(self, found.x, rank);
    if (has_weights)
        add_weights(self, &found, &row);
    else if (found.other)
        row.other = operand(self, found.other, rank);
    row.y = result(self, part, y);
    return row;
}

static occ_value *blob_of(const builder *self, const blob_node *rows, int node_count) {
    enum { MOST_THREADS = 1024 };
    occ_node *whole = self->whole;
    int64_t threads = occ_option_number(whole, "xnnpack.threads");
    if (threads < 1 || threads > MOST_THREADS)
        occ_refuse(whole, "xnnpack.threads must be from 1 to %d", MOST_THREADS);
    blob_header header = {self->tensor_count, node_count, (int32_t)threads};
    size_t tensor_bytes = (size_t)self->tensor_count * sizeof(blob_tensor);
    size_t bytes = sizeof header + tensor_bytes + (size_t)node_count * sizeof *rows;
    char *blob = occ_allocate(whole, bytes, 1);
    memcpy(blob, &header, sizeof header);
    memcpy(blob + sizeof header, self->tensors, tensor_bytes);
    memcpy(blob + sizeof header + tensor_bytes, rows, (size_t)node_count * sizeof *rows);
    return occ_constant(whole, OCC_INT32, OCC_AXES(occ_size(whole, (int64_t)(bytes / 4))), blob);
}

static void define(const occ_subgraph *part) {
    occ_node *whole = part->whole;
    if (part->node_count < occ_option_number(whole, "xnnpack.least_nodes"))
        occ_decline(whole, "so few nodes do not repay the copies in and out");
    size_t most_tensors = 4 * (size_t)part->node_count;
    builder self = {.whole = whole,
                    .tensors = occ_allocate(whole, most_tensors, sizeof(blob_tensor)),
                    .values = occ_allocate(whole, most_tensors, sizeof(occ_value *))};
    for (int role = 0; role <= BLOB_WEIGHT; role++)
        self.passed[role] = occ_allocate(whole, most_tensors, sizeof(occ_value *));
    blob_node *rows = occ_allocate(whole, (size_t)part->node_count, sizeof *rows);
    for (int i = 0; i < part->node_count; i++)
        rows[i] = row_for(&self, part, part->nodes[i]);

    occ_call(whole, &xnnpack_run_kernel,
             occ_pass_kept(whole, xnnpack_kept, &xnnpack_release_kernel),
             occ_reads(blob_of(&self, rows, part->node_count)),
             occ_reads_each(whole, self.passed_count[BLOB_WEIGHT], self.passed[BLOB_WEIGHT]),
             occ_reads_each(whole, self.passed_count[BLOB_INPUT], self.passed[BLOB_INPUT]),
             occ_writes_each(whole, self.passed_count[BLOB_OUTPUT], self.passed[BLOB_OUTPUT]));
    /* The outputs are in the order of their nodes. */
    for (int i = 0; i < occ_output_count(whole); i++)
        occ_set_output(whole, i, copied_out(whole, self.passed[BLOB_OUTPUT][i], part->outputs[i]));
}

static bool claims(occ_node *node) {
    translation found;
    return translate(node, &found);
}

static const occ_accelerator accelerators[] = {{.name = "xnnpack",
                                                .about = "floats of fixed shapes, on XNNPACK",
                                                .claims = claims,
                                                .define = define},
                                               {0}};

static const occ_option options[] = {
    {"xnnpack.threads", OCC_NUMBER_OPTION, "1", "the threads that share each layer"},
    {"xnnpack.least_nodes", OCC_NUMBER_OPTION, "2", "smaller subgraphs stay with onnxcc"},
    {0}};

OCC_MODULE(.accelerators = accelerators, .options = options)
