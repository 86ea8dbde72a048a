/* Each mutation changes one thing, and does nothing to a model that lacks that thing. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "harness.h"
#include "ir/scalar.h"
#include "mutant.h"
#include "options.h"
#include "registry/operators.h"

enum { LARGEST_TENSOR = 1024, MOST_NODES = 12, NEWEST_OPSET = 28 };

static int64_t any_integer(mutant *self) {
    static const int64_t edges[] = {INT64_MIN, INT64_MIN + 1, INT64_MAX, INT64_MAX - 1, INT32_MIN,
                                    INT32_MAX, 1LL << 31,     1LL << 32, 1LL << 47,     1LL << 62,
                                    65536,     1000000,       255,       -128};
    if (one_in(self, 5))
        return ANY_OF(self, edges);
    return one_in(self, 4) ? (int64_t)roll(self, 70) : (int64_t)roll(self, 9) - 3;
}

static float any_float(mutant *self) {
    static const float edges[] = {0, -0.0F, NAN, INFINITY, -INFINITY, FLT_MAX, FLT_MIN, 1e-44F};
    return one_in(self, 4) ? ANY_OF(self, edges) : (float)any_integer(self) / 2;
}

static occ_type any_type(mutant *self) {
    static const occ_type usual[] = {OCC_FLOAT, OCC_INT64, OCC_INT8, OCC_UINT8, OCC_FLOAT16};
    return one_in(self, 2) ? ANY_OF(self, usual) : (occ_type)roll(self, OCC_LAST_TENSOR_TYPE + 2);
}

/* Tensors ------------------------------------------------------------------------------------ */

static void change_element_at(mutant *self, Onnx__TensorProto *tensor, size_t position) {
    occ_type type = (occ_type)tensor->data_type;
    if (is_packed(type) || is_complex(type))
        tensor->raw_data.data[position] = (uint8_t)roll(self, 256);
    else if (occ_is_float(type))
        scalar_store(type, tensor->raw_data.data, position,
                     scalar_cast((scalar){.real = any_float(self)}, OCC_FLOAT, type));
    else
        scalar_store(type, tensor->raw_data.data, position,
                     scalar_cast((scalar){.integer = any_integer(self)}, OCC_INT64, type));
}

static size_t raw_count(const Onnx__TensorProto *tensor) {
    bool is_numeric = is_tensor_type(tensor->data_type) && tensor->data_type != OCC_STRING;
    return is_numeric ? tensor->raw_data.len / element_bytes((occ_type)tensor->data_type) : 0;
}

/* Gives a tensor as many elements as its shape and type now ask for, if that is few. */
static void refit(mutant *self, Onnx__TensorProto *tensor) {
    double count = 1;
    for (size_t axis = 0; axis < tensor->n_dims; axis++)
        count *= (double)tensor->dims[axis];
    if (!(count >= 0 && count <= LARGEST_TENSOR) || !is_tensor_type(tensor->data_type))
        return;
    tensor->has_raw_data = tensor->data_type != OCC_STRING;
    tensor->n_float_data = tensor->n_int32_data = tensor->n_int64_data = 0;
    tensor->n_double_data = tensor->n_uint64_data = 0;
    if (!tensor->has_raw_data) {
        proto_string word = string_of("1");
        while (tensor->n_string_data < (size_t)count)
            append_item(self, FIELD_LIST(tensor, string_data), &word);
        tensor->n_string_data = (size_t)count;
        return;
    }
    tensor->n_string_data = 0;
    proto_string old = tensor->raw_data;
    size_t size = packed_bytes((occ_type)tensor->data_type, (size_t)count);
    tensor->raw_data = (proto_string){size, allocate(self->ctx, size, 1)};
    for (size_t i = 0; old.len && i < size; i++)
        tensor->raw_data.data[i] = old.data[i % old.len];
    for (size_t i = 0; !old.len && i < raw_count(tensor); i++)
        change_element_at(self, tensor, i);
}

static void refit_all(mutant *self) {
    EACH (tensor, self->parts.tensors)
        if ((*tensor)->has_raw_data || (*tensor)->n_string_data)
            refit(self, *tensor);
}

static void change_element(mutant *self) {
    Onnx__TensorProto *tensor = ANY(self, self->parts.tensors);
    if (tensor && raw_count(tensor))
        change_element_at(self, tensor, roll(self, raw_count(tensor)));
}

/* Numbers, shapes and types ------------------------------------------------------------------ */

static void change_integer(mutant *self) {
    int64_t *number = ANY(self, self->parts.integers);
    if (number)
        *number = any_integer(self);
    refit_all(self);
}

static void change_float(mutant *self) {
    float *number = ANY(self, self->parts.floats);
    if (number)
        *number = any_float(self);
}

/* Sizes that must agree still do. */
static void change_size_throughout(mutant *self) {
    Onnx__TensorShapeProto__Dimension *dim = ANY(self, self->parts.dims);
    if (!dim || dim->value_case != ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_VALUE)
        return;
    int64_t before = dim->dim_value, after = any_integer(self);
    EACH (number, self->parts.integers)
        if (**number == before)
            **number = after;
    refit_all(self);
}

static void make_dim_symbolic(mutant *self) {
    static const char *const names[] = {"n", "m", "", "n*/"};
    Onnx__TensorShapeProto__Dimension *dim = ANY(self, self->parts.dims);
    if (!dim)
        return;
    dim->value_case = ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_PARAM;
    dim->dim_param = string_of(ANY_OF(self, names));
}

static void change_type(mutant *self) {
    const Onnx__TypeProto__Tensor *model = ANY(self, self->parts.types);
    int32_t before = model && !one_in(self, 4) ? model->elem_type : (int32_t)any_type(self);
    int32_t after = (int32_t)any_type(self);
    bool is_throughout = !one_in(self, 3);
    EACH (type, self->parts.types)
        if ((*type)->elem_type == before && (is_throughout || one_in(self, 2)))
            (*type)->elem_type = after;
    EACH (tensor, self->parts.tensors) {
        if ((*tensor)->data_type != before || !(is_throughout || one_in(self, 2)))
            continue;
        (*tensor)->data_type = after;
        (*tensor)->raw_data.len = 0;
        refit(self, *tensor);
    }
}

/* Changes a rank, or the number of operands, attributes, nodes or anything else. */
static void resize_list(mutant *self) {
    proto_list list = self->parts.lists.at[roll(self, self->parts.lists.count)];
    size_t position = roll(self, *list.count);
    if (one_in(self, 2))
        remove_item(list, position);
    else
        for (int copies = one_in(self, 8) ? 14 : 1; copies-- > 0;)
            insert_item(self, list, roll(self, *list.count + 1),
                        *list.items + position * list.item_size);
    refit_all(self);
}

/* Edges -------------------------------------------------------------------------------------- */

static void rewire(mutant *self) {
    Onnx__NodeProto *node = ANY(self, self->parts.nodes);
    const proto_string *source = ANY(self, self->parts.names);
    if (!node || !source)
        return;
    proto_string name = one_in(self, 6) ? string_of("") : *source;
    size_t position = roll(self, node->n_input + 1);
    if (position < node->n_input)
        node->input[position] = name;
    else
        append_item(self, FIELD_LIST(node, input), &name);
}

static Onnx__ValueInfoProto *new_port(mutant *self, proto_string name) {
    Onnx__ValueInfoProto *port = NEW(self->ctx, Onnx__ValueInfoProto);
    onnx__value_info_proto__init(port);
    port->has_name = true;
    port->name = name;
    return port;
}

static void add_output(mutant *self) {
    const proto_string *name = ANY(self, self->parts.names);
    Onnx__NodeProto *node = ANY(self, self->parts.nodes);
    if (!name || !node)
        return;
    Onnx__ValueInfoProto *port = new_port(self, *name);
    if (one_in(self, 2)) {
        port->name = string_of(format(self->ctx, "y%zu", roll(self, 1000)));
        append_item(self, FIELD_LIST(node, output), &port->name);
    }
    append_item(self, FIELD_LIST(self->model->graph, output), &port);
}

static void make_input_constant(mutant *self) {
    Onnx__GraphProto *graph = self->model->graph;
    size_t position = roll(self, graph->n_input);
    const Onnx__TypeProto *type = graph->n_input ? graph->input[position]->type : NULL;
    if (!type || type->value_case != ONNX__TYPE_PROTO__VALUE_TENSOR_TYPE)
        return;
    Onnx__TensorProto *tensor = NEW(self->ctx, Onnx__TensorProto);
    onnx__tensor_proto__init(tensor);
    tensor->has_name = tensor->has_data_type = true;
    tensor->name = graph->input[position]->name;
    tensor->data_type = type->tensor_type->elem_type;
    const Onnx__TensorShapeProto *shape = type->tensor_type->shape;
    for (size_t axis = 0; shape && axis < shape->n_dim; axis++)
        append_item(self, FIELD_LIST(tensor, dims), &shape->dim[axis]->dim_value);
    refit(self, tensor);
    append_item(self, FIELD_LIST(graph, initializer), &tensor);
    remove_item(FIELD_LIST(graph, input), position);
}

/* To a name that C, or the generated code, may take for something else. */
static void rename_value(mutant *self) {
    static const char *const hostile[] = {
        "*/", "\"", "a\nb", "?\?/", "\\",     "int",  "class",     "exp",     "NAN", "errno",
        "1",  "é",  "\xff", "i",    "size_t", "dims", "workspace", "weights", "x.0", "x_0"};
    const proto_string *chosen = ANY(self, self->parts.names);
    if (!chosen)
        return;
    proto_string before = *chosen, after = string_of(ANY_OF(self, hostile));
    EACH (name, self->parts.names)
        if (same_string(**name, before))
            **name = after;
}

/* Operators and attributes ------------------------------------------------------------------- */

static const char *c_string(mutant *self, proto_string string) {
    return duplicate(self->ctx, string.data, string.len);
}

static void change_operator(mutant *self) {
    Onnx__NodeProto *node = ANY(self, self->parts.nodes);
    const known_operator *op = ANY(self, self->plugins->operators->all);
    if (!node || !op)
        return;
    node->has_domain = true;
    node->domain = string_of(op->domain);
    node->op_type = string_of(op->name);
    node->n_attribute *= one_in(self, 4);
    for (size_t i = 0; i < self->model->n_opset_import; i++)
        if (same_string(self->model->opset_import[i]->domain, node->domain))
            return;
    Onnx__OperatorSetIdProto *opset = NEW(self->ctx, Onnx__OperatorSetIdProto);
    onnx__operator_set_id_proto__init(opset);
    opset->has_domain = opset->has_version = true;
    opset->domain = node->domain;
    opset->version = 1;
    append_item(self, FIELD_LIST(self->model, opset_import), &opset);
}

static void change_opset(mutant *self) {
    if (self->model->n_opset_import)
        self->model->opset_import[roll(self, self->model->n_opset_import)]->version =
            1 + (int64_t)roll(self, NEWEST_OPSET);
}

static void fill_attribute(mutant *self, Onnx__AttributeProto *attribute) {
    attribute->has_i = attribute->type == ONNX__ATTRIBUTE_PROTO__ATTRIBUTE_TYPE__INT;
    attribute->i = any_integer(self);
    attribute->has_f = attribute->type == ONNX__ATTRIBUTE_PROTO__ATTRIBUTE_TYPE__FLOAT;
    attribute->f = any_float(self);
    for (size_t count = roll(self, 5); count-- > 0;) {
        if (attribute->type == ONNX__ATTRIBUTE_PROTO__ATTRIBUTE_TYPE__INTS)
            append_item(self, FIELD_LIST(attribute, ints), &(int64_t){any_integer(self)});
        if (attribute->type == ONNX__ATTRIBUTE_PROTO__ATTRIBUTE_TYPE__FLOATS)
            append_item(self, FIELD_LIST(attribute, floats), &(float){any_float(self)});
    }
}

/* One that the operator has at some opset. */
static void add_attribute(mutant *self) {
    Onnx__NodeProto *node = ANY(self, self->parts.nodes);
    const implementation *op =
        node ? find_operator(self->plugins, c_string(self, node->domain),
                             c_string(self, node->op_type), 1 + (int64_t)roll(self, NEWEST_OPSET))
             : NULL;
    if (!op || !op->signature->attributes.count)
        return;
    const attribute_rule *rule =
        &op->signature->attributes.at[roll(self, op->signature->attributes.count)];
    Onnx__AttributeProto *attribute = NEW(self->ctx, Onnx__AttributeProto);
    onnx__attribute_proto__init(attribute);
    attribute->has_name = attribute->has_type = true;
    attribute->name = string_of(rule->name);
    attribute->type = (Onnx__AttributeProto__AttributeType)rule->kind;
    fill_attribute(self, attribute);
    for (size_t i = node->n_attribute; i-- > 0;)
        if (same_string(node->attribute[i]->name, attribute->name))
            remove_item(FIELD_LIST(node, attribute), i);
    append_item(self, FIELD_LIST(node, attribute), &attribute);
}

/* libFuzzer's own mutations know the words that strings have been compared with. */
static void change_string(mutant *self) {
    enum { GROWTH = 24 };
    Onnx__AttributeProto *attribute = ANY(self, self->parts.attributes);
    if (!attribute)
        return;
    attribute->has_s = attribute->type == ONNX__ATTRIBUTE_PROTO__ATTRIBUTE_TYPE__STRING;
    proto_string *string = attribute->n_strings
                               ? &attribute->strings[roll(self, attribute->n_strings)]
                               : &attribute->s;
    uint8_t *bytes = allocate(self->ctx, string->len + GROWTH, 1);
    if (string->len)
        memcpy(bytes, string->data, string->len);
    *string = (proto_string){LLVMFuzzerMutate(bytes, string->len, string->len + GROWTH), bytes};
}

static void change_options(mutant *self) {
    self->model->has_doc_string = true;
    self->model->doc_string = string_of(option_set(roll(self, SIZE_MAX)));
}

void mutate(mutant *self) {
    static void (*const mutations[])(mutant *) = {
        change_element, change_element,      change_integer, change_integer,
        change_integer, change_float,        change_type,    change_size_throughout,
        resize_list,    make_dim_symbolic,   resize_list,    rewire,
        add_output,     make_input_constant, rename_value,   change_operator,
        change_opset,   add_attribute,       add_attribute,  change_string,
        change_options};
    find_mutable_parts(self);
    if (self->parts.lists.count)
        ANY_OF(self, mutations)(self);
}

/* Few operators have changed their operands since opset 13. */
static bool unite_opsets(Onnx__ModelProto *model, const Onnx__ModelProto *donor) {
    if (!model->n_opset_import || !donor->n_opset_import)
        return false;
    int64_t *ours = &model->opset_import[0]->version, theirs = donor->opset_import[0]->version;
    bool are_alike = *ours == theirs || (*ours >= 13 && theirs >= 13);
    *ours = *ours > theirs ? *ours : theirs;
    return are_alike;
}

bool graft(mutant *self, mutant *donor) {
    Onnx__GraphProto *graph = self->model->graph, *added = donor->model->graph;
    if (!graph->n_output || !added->n_input || graph->n_node + added->n_node > MOST_NODES ||
        !unite_opsets(self->model, donor->model))
        return false;
    size_t joint = roll(self, added->n_input), output = roll(self, graph->n_output);
    size_t suffix = roll(self, 100);
    proto_string fed = added->input[joint]->name;
    remove_item(FIELD_LIST(added, input), joint);
    find_mutable_parts(donor);
    EACH (name, donor->parts.names) {
        if (same_string(**name, fed))
            **name = graph->output[output]->name;
        else if ((*name)->len)
            **name = string_of(format(self->ctx, "%s_%zu", c_string(self, **name), suffix));
    }
    remove_item(FIELD_LIST(graph, output), output);
    for (size_t i = 0; i < added->n_node; i++)
        append_item(self, FIELD_LIST(graph, node), &added->node[i]);
    for (size_t i = 0; i < added->n_initializer; i++)
        append_item(self, FIELD_LIST(graph, initializer), &added->initializer[i]);
    for (size_t i = 0; i < added->n_input; i++)
        append_item(self, FIELD_LIST(graph, input), &added->input[i]);
    for (size_t i = 0; i < added->n_output; i++)
        append_item(self, FIELD_LIST(graph, output), &added->output[i]);
    return true;
}
