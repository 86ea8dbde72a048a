/* What buffers and weights are called in C. One that the model does not have, such as packed
 * weights or a kernel's scratch, is named after the nearest tensor that it does have. */
#include <string.h>

#include "emit/emitter.h"

/* A long path loses words from its start, which leaves room for `affix` within an identifier. */
static const char *plain_name(context *ctx, const char *name, const char *affix) {
    static const char first_result[] = "_output_0"; /* PyTorch's ending, which says nothing */
    const size_t length = strlen(name), ending = strlen(first_result);
    if (length > ending && !strcmp(name + length - ending, first_result))
        name = duplicate(ctx, name, length - ending);
    name = clean_identifier(ctx, name, false);
    while (strlen(name) + strlen(affix) >= LONGEST_NAME - 2 && strchr(name, '_'))
        name = strchr(name, '_') + 1;
    return name;
}

static const char *result_name(const occ_node *node) {
    while (node && !node->output_names)
        node = node->parent;
    for (int i = 0; node && i < node->output_count; i++)
        if (*node->output_names[i])
            return node->output_names[i];
    return NULL;
}

/* Follows the largest operand of whatever works the constant out. */
static const char *source_name(const occ_value *x) {
    enum { MOST_FOLLOWED = 8 };
    for (int i = 0; x && !x->name && i < MOST_FOLLOWED; i++) {
        step_list writers = x->recipe.count > 0 ? x->recipe : x->writers;
        value_list operands = {0};
        if (writers.count > 0)
            add_read(writers.at[0], &operands);
        const occ_value *largest = NULL;
        EACH (each, operands)
            if (*each != x && (!largest || fixed_count(*each) > fixed_count(largest)))
                largest = *each;
        x = largest;
    }
    return x ? x->name : NULL;
}

const char *weight_stem(context *ctx, const occ_value *x) {
    const char *name = source_name(x);
    if (!name)
        name = result_name(x->readers.count > 0 ? x->readers.at[0]->node : x->producer);
    /* Without a prefix, a weight called gamma or index would clash with the C library. */
    return name ? format(ctx, "w_%s", plain_name(ctx, name, "w_")) : NULL;
}

static const char *workspace_stem(context *ctx, const occ_value *x) {
    if (x->name)
        return plain_name(ctx, x->name, "");
    const step *writer = x->writers.count > 0 ? x->writers.at[0] : NULL;
    const char *name = result_name(writer ? writer->node : x->producer);
    bool is_scratch = true;
    EACH (reader, x->readers)
        is_scratch &= *reader == writer;
    const char *kind = is_scratch ? "scratch" : "temp";
    if (!name)
        return kind;
    /* A kernel's result is as a rule its node's, with the axes in another order. */
    if (!is_scratch && writer && writer->kind == STEP_CALL)
        return plain_name(ctx, name, "");
    return format(ctx, "%s_%s", plain_name(ctx, name, kind), kind);
}

const char *buffer_name(emitter *file, const occ_value *x) {
    const char *name = map_get_pointer(&file->buffer_names, x);
    if (name)
        return name;
    name =
        x->storage == STORED_IN_WEIGHTS ? weight_stem(file->ctx, x) : workspace_stem(file->ctx, x);
    name = !name                      ? numbered_name(file, "w")
           : is_loop_index_name(name) ? numbered_name(file, name)
                                      : claim_name(file, name);
    map_put_pointer(file->ctx, &file->buffer_names, x, name);
    return name;
}
