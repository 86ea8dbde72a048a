/* Calls to kernels, and their arguments. */
#include <string.h>

#include "ir/verify.h"

static occ_arg *new_arg(program *owner, arg_kind kind, int count, occ_expr *const numbers[]) {
    occ_arg *arg = NEW(owner->ctx, occ_arg);
    *arg = (occ_arg){.kind = kind, .count = count, .numbers = keep_exprs(owner, count, numbers)};
    return arg;
}

static occ_arg *pointer_arg(arg_kind kind, occ_value *x, occ_index at, layout_need need) {
    if (!x)
        return NULL;
    occ_arg *arg = new_arg(x->program, kind, 0, NULL);
    arg->place = place_at(x, at);
    arg->need = need;
    return arg;
}

occ_arg *occ_reads(occ_value *x) {
    return occ_reads_at(x, (occ_index){0});
}

occ_arg *occ_reads_weights(occ_value *x) {
    if (x && !x->data)
        refuse_current(x->program, "its plugin passes %s as weights, but that is not stored",
                       occ_describe(x));
    occ_arg *arg = occ_reads(x);
    if (arg)
        arg->reaches_flash = true;
    return arg;
}

occ_arg *occ_writes(occ_value *y) {
    return occ_writes_at(y, (occ_index){0});
}

occ_arg *occ_reads_at(occ_value *x, occ_index at) {
    return pointer_arg(ARG_READ, x, at, LAYOUT_DENSE);
}

occ_arg *occ_writes_at(occ_value *y, occ_index at) {
    return pointer_arg(ARG_WRITE, y, at, LAYOUT_DENSE);
}

occ_arg *occ_reads_strided(occ_value *x, occ_index at) {
    return pointer_arg(ARG_READ, x, at, LAYOUT_ANY);
}

occ_arg *occ_reads_rows(occ_value *x, occ_index at) {
    return pointer_arg(ARG_READ, x, at, LAYOUT_ROWS);
}

occ_arg *occ_overwritable(occ_arg *read, int64_t lead) {
    read->is_overwritable = true;
    read->lead = lead;
    return read;
}

occ_expr *occ_stride(occ_value *x, int axis) {
    (void)occ_dim(x, axis);
    occ_expr draft = {.kind = EXPR_STRIDE, .type = OCC_SIZE, .value = x};
    draft.constant.integer = axis < 0 ? axis + x->rank : axis;
    return intern(x->program, &draft);
}

occ_arg *occ_scratch(occ_node *node, occ_type type, occ_expr *count) {
    occ_arg *arg = occ_writes(occ_tensor(node, type, OCC_AXES(count)));
    arg->is_scratch = true;
    return arg;
}

occ_arg *occ_pass(occ_expr *x) {
    return new_arg(x->program, ARG_NUMBER, 1, &x);
}

occ_arg *occ_pass_sizes(occ_node *node, occ_shape sizes) {
    return sizes.rank ? new_arg(node->program, ARG_SIZES, sizes.rank, sizes.at) : NULL;
}

occ_arg *occ_pass_members(occ_node *node, const char *type, size_t size, int count,
                          const occ_member given[], size_t member_size) {
    occ_member *members = occ_allocate(node, (size_t)count, sizeof *members);
    for (size_t i = 0; i < (size_t)count; i++)
        copy_struct(&members[i], sizeof *members, (const char *)given + i * member_size,
                    member_size);
    occ_expr **numbers = occ_allocate(node, (size_t)count, sizeof(occ_expr *));
    for (int i = 0; i < count; i++)
        numbers[i] =
            occ_cast(members[i].value, occ_is_float(members[i].value->type) ? OCC_FLOAT : OCC_SIZE);
    occ_arg *arg = new_arg(node->program, ARG_STRUCT, count, numbers);
    arg->struct_type = type;
    arg->struct_size = size;
    arg->members = members;
    return arg;
}

static occ_arg *list_arg(occ_node *node, arg_kind kind, int count, occ_value *const values[]) {
    occ_arg *arg = count > 0 ? new_arg(node->program, kind, 0, NULL) : NULL;
    for (int i = 0; i < count; i++) {
        if (!values[i])
            occ_refuse(node, "its plugin passes a list of tensors with NULL in it");
        PUSH(node->program->ctx, arg->items, values[i]);
    }
    return arg;
}

occ_arg *occ_reads_each(occ_node *node, int count, occ_value *const values[]) {
    return list_arg(node, ARG_READ, count, values);
}

occ_arg *occ_writes_each(occ_node *node, int count, occ_value *const values[]) {
    return list_arg(node, ARG_WRITE, count, values);
}

occ_arg *occ_pass_kept_struct(occ_node *node, const char *type, const occ_kernel *release) {
    context *ctx = node->program->ctx;
    if (!release || !release->parameters[0] || release->parameters[1] ||
        strcmp(release->parameters[0], format(ctx, "%s *", type)) != 0)
        occ_refuse(node, "the kernel that releases a kept %1$s must take only a '%1$s *'", type);
    occ_arg *arg = new_arg(node->program, ARG_STRUCT, 0, NULL);
    arg->struct_type = type;
    arg->kept = duplicate(ctx, &(kept_struct){type, release}, sizeof(kept_struct));
    make_unique(node);
    return arg;
}

occ_arg *occ_pass_epilogue(occ_value *y, occ_expr *columns) {
    occ_arg *arg = new_arg(y->program, ARG_EPILOGUE, 1, &columns);
    arg->place.value = y;
    return arg;
}

void check_argument_count(program *owner, const occ_kernel *kernel, int count) {
    int expected = 0;
    while (kernel->parameters[expected])
        expected++;
    if (count != expected || count > MOST_KERNEL_OPERANDS)
        refuse_current(owner, "its plugin passes %s to the kernel %s, which takes %d",
                       plural(owner->ctx, count, "argument", "arguments"), kernel->function,
                       expected);
}

bool kernel_can_fail(const occ_kernel *kernel) {
    return !strcmp(kernel->result, "int");
}

static bool is_pointer(const char *c_type) {
    return strchr(c_type, '*') != NULL;
}

static bool is_real(const char *c_type) {
    return !strcmp(c_type, "float") || !strcmp(c_type, "double");
}

static bool suits_parameter(const occ_arg *arg, const char *parameter) {
    if (arg && arg->kind == ARG_NUMBER)
        return is_pointer(parameter) == (arg->numbers[0]->type == OCC_STRING);
    if (arg && arg->items.count > 0)
        return !strcmp(parameter, arg->kind == ARG_READ ? "const void *const *" : "void *const *");
    if (!arg || (arg->kind != ARG_READ && arg->kind != ARG_WRITE))
        return is_pointer(parameter);
    occ_type type = arg->place.value->type;
    const char *pointee = parameter + (strncmp(parameter, "const ", 6) ? 0 : 6);
    const char *stored = type == OCC_STRING ? "char *" : facts_of(type)->stored;
    return is_pointer(parameter) &&
           (!strncmp(pointee, stored, strlen(stored)) || !strncmp(pointee, "void", 4));
}

/* Gives each thread a part of the scratch that starts on its own cache line. */
static void share_scratch(occ_node *node, occ_arg *arg) {
    enum { LINE = 64 };
    occ_value *one = arg->place.value;
    occ_expr *part = occ_times(occ_ceil_div(one->dims[0], occ_size(node, LINE)), LINE);
    occ_value *all = occ_tensor(node, one->type, OCC_AXES(occ_size(node, occ_threads(node)), part));
    arg->place = place_at(all, OCC_AXES(occ_worker(node)));
}

typedef LIST(occ_arg *) arg_list;

/* Each tensor of a list becomes an argument of its own, so that no pass need know of lists. */
static arg_list spread_lists(occ_node *node, const occ_kernel *kernel, int count,
                             occ_arg *const arguments[]) {
    context *ctx = node->program->ctx;
    arg_list spread = {0};
    for (int i = 0; i < count; i++) {
        if (!suits_parameter(arguments[i], kernel->parameters[i]))
            occ_refuse(node, "argument %d of the kernel %s does not suit its type, %s", i + 1,
                       kernel->function, kernel->parameters[i]);
        if (!arguments[i] || arguments[i]->items.count == 0) {
            PUSH(ctx, spread, arguments[i]);
            continue;
        }
        EACH (x, arguments[i]->items) {
            occ_arg *item = pointer_arg(arguments[i]->kind, *x, (occ_index){0}, LAYOUT_DENSE);
            item->list = i + 1;
            PUSH(ctx, spread, item);
        }
    }
    return spread;
}

void occ_call_with(occ_node *node, occ_index loops, const occ_kernel *kernel, int count,
                   occ_arg *const arguments[]) {
    program *owner = node->program;
    check_argument_count(owner, kernel, count);
    bool is_shared = false;
    for (int i = 0; i < loops.rank; i++)
        is_shared |= loops.at[i] == owner->worker && occ_threads(node) > 1;

    step *call = add_step(node, STEP_CALL);
    set_loops(call, loops);
    call->kernel = kernel;
    arg_list spread = spread_lists(node, kernel, count, arguments);
    call->arg_count = (int)spread.count;
    call->args = occ_allocate(node, spread.count, sizeof(occ_arg *));
    for (size_t i = 0; i < spread.count; i++) {
        if (!spread.at[i])
            continue;
        /* Later passes change arguments in place, and a plugin may pass one to several calls. */
        occ_arg *arg = call->args[i] = duplicate(owner->ctx, spread.at[i], sizeof *arg);
        arg->numbers = keep_exprs(owner, arg->count, arg->numbers);
        arg->place.at = keep_exprs(owner, arg->place.rank, arg->place.at);
        if (arg->is_scratch && is_shared)
            share_scratch(node, arg);
        if (arg->kind == ARG_WRITE && !arg->place.value->is_open)
            occ_refuse(node, "the kernel %s writes to %s, which is not from occ_tensor",
                       kernel->function, occ_describe(arg->place.value));
        if (arg->kind == ARG_WRITE)
            PUSH(owner->ctx, arg->place.value->writers, call);
    }
    verify_new_step(call);
    if (node->is_third_party)
        make_unique(node);
}

occ_word kernel_word(const occ_kernel *kernel, int position, occ_type type, scalar number) {
    if (type == OCC_STRING)
        return (occ_word){.pointer = (void *)(number.pointer ? number.pointer : "")};
    if (is_real(kernel->parameters[position]))
        return (occ_word){.real = scalar_cast(number, type, OCC_DOUBLE).real};
    return (occ_word){.integer = scalar_cast(number, type, OCC_INT64).integer};
}

scalar apply_kernel(const occ_expr *call, const scalar arguments[]) {
    occ_word words[MOST_KERNEL_OPERANDS] = {0};
    for (int i = 0; i < call->count; i++)
        words[i] = kernel_word(call->kernel, i, call->operands[i]->type, arguments[i]);
    occ_word result = call->kernel->invoke(words);
    if (call->type == OCC_STRING)
        return (scalar){.pointer = result.pointer};
    if (is_real(call->kernel->result))
        return scalar_cast((scalar){.real = result.real}, OCC_DOUBLE, call->type);
    return scalar_cast((scalar){.integer = result.integer}, OCC_INT64, call->type);
}
