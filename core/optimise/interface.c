/* Where the generated function's tensors differ from the model's: --io quantized, and
 * --channels-last. */
#include <string.h>

#include "base/text.h"
#include "optimise/passes.h"

static bool is_input(const program *owner, const port *each) {
    return (uintptr_t)each - (uintptr_t)owner->inputs.at < owner->inputs.count * sizeof *each;
}

static bool holds_floats(const port *each) {
    return each->role == ROLE_TENSOR && occ_is_float(each->type);
}

/* Until the interface is chosen, this marks a port that the model reads with several codings. */
static const occ_coding several = {.scale = -1};

static bool is_same_coding(occ_coding a, occ_coding b) {
    return a.type == b.type && a.scale == b.scale && a.zero_point == b.zero_point;
}

void occ_declare_coding(occ_value *x, occ_coding coding) {
    EACH (each, x->ports) {
        occ_coding *known = &(*each)->coding;
        *known = known->scale == 0 || is_same_coding(*known, coding) ? coding : several;
    }
}

bool occ_wants_codes(const occ_value *x) {
    return x->program->options->quantised_io && x->ports.count > 0 && occ_is_float(x->type);
}

static void change_value(port *each, occ_value *stored) {
    stored->name = each->value->name;
    stored->storage = each->value->storage;
    stored->port = each->value->port;
    each->value->storage = STORED_IN_WORKSPACE;
    each->value = stored;
    each->type = stored->type;
}

occ_value *occ_input_codes(occ_node *root, occ_value *x, occ_coding coding) {
    EACH (each, x->ports) {
        port *input = *each;
        if (!is_input(x->program, input))
            continue;
        if (!input->coding.type) {
            input->coding = coding;
            change_value(input, new_value(x->program, coding.type, occ_shape_of(x)));
        }
        if (!is_same_coding(input->coding, coding))
            occ_refuse(root, "--io quantized needs one scale and zero point for %s, but it has two",
                       occ_describe(x));
        return input->value;
    }
    occ_decline(root, "%s is not an input", occ_describe(x));
}

void occ_output_codes(occ_node *root, occ_value *y, occ_value *codes, occ_coding coding) {
    EACH (each, y->ports) {
        port *output = *each;
        if (is_input(y->program, output))
            continue;
        step *copy = output->value->writers.at[0];
        output->coding = coding;
        change_value(output, snapshot_of(copy->node, codes));
        keep_fused_steps(root->program, copy);
    }
}

static void check_quantised_ends(program *owner) {
    bool has_codes = false;
    mark_live(owner);
    for (size_t i = 0; i < port_count(owner); i++) {
        const port *each = port_at(owner, i);
        has_codes |= each->coding.type != OCC_NO_TYPE;
        if (holds_floats(each))
            warn(owner->ctx, "'%s' stays %s, for the model does not quantise it with one scale",
                 printable(owner->ctx, each->name), occ_type_name(each->type));
        else if (i < owner->inputs.count && each->real != each->value && each->coding.type &&
                 each->real->live_in == owner->liveness)
            fail(owner->ctx,
                 "--io quantized cannot serve, for the model also reads '%s' without quantising "
                 "it\nhint: leave the option out",
                 printable(owner->ctx, each->name));
    }
    if (!has_codes)
        fail(owner->ctx, "--io quantized needs a model that quantises an input or an output\n"
                         "hint: quantise the model statically, or leave the option out");
}

static port *input_named(program *owner, const char *name) {
    text names = {.ctx = owner->ctx};
    EACH (input, owner->inputs) {
        if (!strcmp(input->name, name))
            return input;
        text_printf(&names, "%s'%s'", names.length ? ", " : "", printable(owner->ctx, input->name));
    }
    fail(owner->ctx, "--channels-last names '%s', but the inputs are: %s",
         printable(owner->ctx, name), text_string(&names));
}

static occ_shape with_channels_last(occ_shape axes) {
    occ_shape moved = occ_join(occ_part(axes, 0, 1), occ_part(axes, 2, axes.rank));
    occ_append(&moved, axes.at[1]);
    return moved;
}

/* What the model reads becomes a formula, which its readers turn into index arithmetic. */
static void take_channels_last(program *owner, port *input) {
    occ_value *planes = input->value;
    if (planes->rank < 3 || input->role != ROLE_TENSOR)
        fail(owner->ctx,
             "--channels-last needs a batch, channels and at least one more axis, but '%s' is %s",
             printable(owner->ctx, input->name), show_type(planes));
    occ_node *node = planes->producer = stand_in_node(owner, "the model's inputs");
    input->shape = with_channels_last(input->shape);
    change_value(input, new_value(owner, planes->type, with_channels_last(occ_shape_of(planes))));
    occ_index at = occ_index_over(node, occ_shape_of(planes));
    planes->formula =
        add_assignment(node, at, planes, at, occ_load(input->value, with_channels_last(at)));
    remove_step(planes->formula);
    insert_step(&owner->top, planes->formula, owner->top.first);
    planes->formula->rank_in_order = 0;
}

void choose_interface(program *owner) {
    for (size_t i = 0; i < port_count(owner); i++) {
        port *each = port_at(owner, i);
        if (each->role == ROLE_TENSOR)
            PUSH(owner->ctx, each->real->ports, each);
    }
    run_fusions(owner, OCC_INTERFACE);
    for (size_t i = 0; i < port_count(owner); i++)
        if (!port_at(owner, i)->coding.type)
            port_at(owner, i)->coding = (occ_coding){0};
    if (owner->options->quantised_io)
        check_quantised_ends(owner);
    EACH (name, owner->options->channels_last)
        take_channels_last(owner, input_named(owner, *name));
}
