/* A function for each assignment or kernel call. Steps that print alike share one. */
#include <string.h>

#include "emit/printer.h"

/* Stands for a function's name until its text is known to be new. Literals never hold it raw. */
#define OWN_NAME "\001"
enum { MOST_NAMED = 4, MOST_LISTED = 10 };

static const char *quoted_name(context *ctx, const occ_node *node) {
    return format(ctx, "'%s'",
                  comment_text(ctx, node->name           ? node->name
                                    : node->output_count ? node->output_names[0]
                                                         : ""));
}

const char *step_names(context *ctx, const step *each) {
    enum { ROOM = 88 };
    node_list nodes = nodes_of(ctx, each);
    const char *names = "";
    for (size_t i = 0; i < nodes.count && (i < 2 || strlen(names) <= ROOM); i++)
        names = format(ctx, "%s%s%s", names, i ? ", " : "", quoted_name(ctx, nodes.at[i]));
    if (strlen(names) <= ROOM || nodes.count <= 2)
        return names;
    return format(ctx, "%s to %s", quoted_name(ctx, nodes.at[0]),
                  quoted_name(ctx, nodes.at[nodes.count - 1]));
}

static const char *operator_list(context *ctx, const step *each, size_t most,
                                 const char *separator) {
    node_list nodes = nodes_of(ctx, each);
    const char *list = nodes.count ? "" : "Copy";
    for (size_t i = 0; i < nodes.count && i < most; i++)
        list = format(ctx, "%s%s%s", list, i ? separator : "", nodes.at[i]->op_type);
    return list;
}

/* `pattern` for each parameter, with its type in place of T and its name in place of N. */
static const char *list_parameters(const printer *body, const char *pattern, const char *separator,
                                   const char *qualifier) {
    text list = {.ctx = body->ctx};
    for (size_t i = 0; i < body->buffers.count + body->symbols.count; i++) {
        const occ_value *buffer = i < body->buffers.count ? body->buffers.at[i] : NULL;
        const char *name = buffer ? map_get_pointer(&body->pointers, buffer)
                                  : name_of(body->file, body->symbols.at[i - body->buffers.count]);
        const char *type = buffer ? format(body->ctx, "%s%s *%s", *name == 'y' ? "" : "const ",
                                           facts_of(buffer->type)->stored, qualifier)
                                  : "ptrdiff_t ";
        text_add(&list, i ? separator : "");
        for (const char *c = pattern; *c; c++)
            text_add(&list, *c == 'T' ? type : *c == 'N' ? name : (char[]){*c, '\0'});
    }
    return text_finish(&list);
}

/* What `caller` passes for each of `body`'s parameters. */
static const char *list_arguments(printer *caller, const printer *body) {
    text list = {.ctx = body->ctx};
    EACH (buffer, body->buffers)
        text_printf(&list, "%s%s", list.length ? ", " : "", address_text(caller, *buffer, NULL));
    EACH (size, body->symbols)
        text_printf(&list, ", %s", scalar_text(caller, (*size)->expr));
    return text_finish(&list);
}

static const char *name_function(emitter *file, const step *each) {
    const char *name = name_in_variant(file, &file->step_functions, each);
    if (name)
        return name;
    /* An identifier that is too long would lose its start. */
    const char *operators = operator_list(file->ctx, each, MOST_NAMED, "_");
    for (size_t most = MOST_NAMED - 1; most > 0 && strlen(operators) > LONGEST_NAME - 2; most--)
        operators = operator_list(file->ctx, each, most, "_");
    return numbered_name(file, identifier_from(file->ctx, operators, false));
}

static const char *define_function(emitter *file, const step *each, const char *definition) {
    const char *name = map_get(&file->function_names, definition);
    if (name)
        return name;
    name = name_function(file, each);
    map_put(file->ctx, &file->function_names, format(file->ctx, "%s", definition), name);
    const occ_value *result = each->epilogue ? each->epilogue->target.value : each->target.value;
    text_printf(&file->functions, "\n/* %s%s%s */\n",
                comment_text(file->ctx, operator_list(file->ctx, each, MOST_LISTED, ", ")),
                result ? " -> " : "", result ? comment_text(file->ctx, show_type(result)) : "");
    for (const char *rest = definition; *rest;) {
        size_t length = strcspn(rest, OWN_NAME);
        text_add_bytes(&file->functions, rest, length);
        text_add(&file->functions, rest[length] ? name : "");
        rest += length + (rest[length] != '\0');
    }
    return name;
}

/* Gives the epilogue's definition, and leaves in `body` the statements that set it up. */
static const char *print_epilogue(printer *body, const step *call, occ_expr *columns) {
    context *ctx = body->ctx;
    step *finish = call->epilogue;
    printer inner = printer_in(ctx, body->file);
    add_parameter(&inner, finish->target.value, "y");
    const char *width = operand(ctx, scalar_code(&inner, columns), BINDS_UNARY);
    line(&inner, "const ptrdiff_t first_row = (tile - y) / %s, first_column = (tile - y) %% %s;",
         width, width);
    loop ranges[] = {{.index = finish->loops[0],
                      .begin = "first_row",
                      .end = "first_row + rows",
                      .turns = "rows"},
                     {.index = finish->loops[1],
                      .begin = "first_column",
                      .end = "first_column + columns",
                      .turns = "columns"}};
    for (int i = 0; i < 2; i++)
        if (ranges[i].index->kind != EXPR_INDEX)
            line(&inner, "(void)%s, (void)%s;", ranges[i].begin, ranges[i].turns);
    print_assignment(&inner, finish, ranges);
    const char *lines = close_block(&inner);

    line(body, "const " OWN_NAME "_operands operands = {%s};", list_arguments(body, &inner));
    line(body, "const occ_epilogue epilogue = {" OWN_NAME "_finish, &operands};");
    return format(
        ctx,
        "typedef struct {\n%s\n} " OWN_NAME "_operands;\n\n"
        "static void " OWN_NAME
        "_finish(const void *operands, float *tile, ptrdiff_t rows, ptrdiff_t columns) {\n"
        "    const " OWN_NAME "_operands *with = (const " OWN_NAME
        "_operands *)operands;\n%s\n%s}\n\n",
        list_parameters(&inner, "    TN;", "\n", ""),
        list_parameters(&inner, "    TN = with->N;", "\n", "restrict "), lines);
}

/* C++ wants a struct's members in their order. Of two values for one member, the later counts. */
static int next_item(const occ_arg *arg, int previous) {
    if (!arg->members)
        return previous + 1 < arg->count ? previous + 1 : -1;
    int next = -1;
    for (int i = 0; i < arg->count; i++)
        if ((previous < 0 || arg->members[i].offset > arg->members[previous].offset) &&
            (next < 0 || arg->members[i].offset <= arg->members[next].offset))
            next = i;
    return next;
}

/* A variable, since C++ cannot take the address of a compound literal. */
static const char *record_text(printer *self, const occ_kernel *kernel, const occ_arg *arg) {
    const char *items = "";
    bool is_fixed = !self->file->owner->options->program_memory; /* where constants take RAM */
    for (int i = next_item(arg, -1); i >= 0; i = next_item(arg, i)) {
        is_fixed = is_fixed && arg->numbers[i]->kind == EXPR_CONSTANT;
        const char *member = arg->members ? format(self->ctx, ".%s = ", arg->members[i].name) : "";
        items = format(self->ctx, "%s%s%s%s", items, *items ? ", " : "", member,
                       scalar_text(self, arg->numbers[i]));
    }
    bool is_array = arg->kind == ARG_SIZES;
    const char *type = is_array
                           ? "ptrdiff_t"
                           : prelude_use(self->file->helpers, kernel->sources, arg->struct_type);
    const char *name = new_variable_name(self);
    /* No code has to fill in a static one. */
    line(self, "%sconst %s %s%s = {%s};", is_fixed ? "static " : "", type, name,
         is_array ? "[]" : "", *items ? items : "0");
    return is_array ? name : format(self->ctx, "&%s", name);
}

static bool is_epilogue_of(const step *call, const occ_arg *arg) {
    return arg && arg->kind == ARG_EPILOGUE && call->epilogue &&
           arg->place.value == call->epilogue->target.value;
}

static const char *argument_text(printer *self, const step *call, const occ_arg *arg) {
    if (!arg || arg->kind == ARG_EPILOGUE)
        return is_epilogue_of(call, arg) ? "&epilogue" : "NULL";
    if (arg->kind == ARG_READ || arg->kind == ARG_WRITE)
        return address_text(self, arg->place.value, arg->place.at[0]);
    if (arg->kept)
        return format(self->ctx, "&%s", kept_name(self->file, call, arg->kept));
    return arg->kind == ARG_NUMBER ? scalar_text(self, arg->numbers[0])
                                   : record_text(self, call->kernel, arg);
}

/* An array of the tensors from argument `*position` on, which it leaves at the last of them. */
static const char *list_text(printer *self, const step *call, int *position) {
    const occ_arg *first = call->args[*position];
    text items = {.ctx = self->ctx};
    for (int i = *position;
         i < call->arg_count && call->args[i] && call->args[i]->list == first->list; i++) {
        text_printf(&items, "%s%s", items.length ? ", " : "",
                    argument_text(self, call, call->args[i]));
        *position = i;
    }
    const char *name = new_variable_name(self);
    line(self, "%svoid *const %s[] = {%s};", first->kind == ARG_READ ? "const " : "", name,
         text_finish(&items));
    return name;
}

static const char *kernel_call_text(printer *self, const step *call) {
    const char *arguments = "";
    for (int i = 0; i < call->arg_count; i++) {
        const char *next = call->args[i] && call->args[i]->list
                               ? list_text(self, call, &i)
                               : argument_text(self, call, call->args[i]);
        arguments = format(self->ctx, "%s%s%s", arguments, *arguments ? ", " : "", next);
    }
    return format(self->ctx, "%s(%s)",
                  prelude_use(self->file->helpers, call->kernel->sources, call->kernel->function),
                  arguments);
}

/* A call that is told how many workers there are runs only for those. */
static const char *worker_count_of(printer *self, const step *call) {
    occ_expr *count = self->file->owner->worker_count;
    for (int i = 0; count && i < call->arg_count; i++)
        if (call->args[i] && call->args[i]->kind == ARG_NUMBER &&
            call->args[i]->numbers[0] == count)
            return scalar_text(self, count);
    return NULL;
}

static void print_call_loops(printer *self, const step *call, int depth) {
    if (depth < call->loop_count) {
        occ_expr *index = call->loops[depth];
        loop range = {.index = index};
        if (index == self->file->owner->worker) {
            range.is_parallel = !kernel_can_fail(call->kernel);
            range.end = worker_count_of(self, call);
        }
        const char *head = index->kind == EXPR_INDEX ? open_loop(self, range) : NULL;
        print_call_loops(self, call, depth + 1);
        if (head)
            leave_loop(self, head);
    } else if (kernel_can_fail(call->kernel)) {
        line(self, "const int status = %s;", kernel_call_text(self, call));
        line(self, "if (status)");
        line(self, "    return status;");
        self->can_fail = true;
    } else {
        line(self, "%s;", kernel_call_text(self, call));
    }
}

static bool see_use(visitor *self, occ_expr *x) {
    count_uses(self->state, x);
    return false;
}

/* Gives the definitions that must come before the step's function. */
static const char *print_call(printer *body, step *call) {
    value_list results = {0};
    add_written(call, &results);
    EACH (result, results)
        if (!map_get_pointer(&body->pointers, *result))
            add_parameter(body, *result,
                          body->buffers.count ? format(body->ctx, "y%zu", body->buffers.count)
                                              : "y");
    const char *preamble = "";
    for (int i = 0; i < call->arg_count; i++)
        if (is_epilogue_of(call, call->args[i]))
            preamble = print_epilogue(body, call, call->args[i]->numbers[0]);
    step bare = *call;
    bare.epilogue = NULL;
    visit_step(&(visitor){see_use, body, 0}, &bare);
    print_call_loops(body, call, 0);
    return preamble;
}

/* Anything more would add to the run function's frame, which must stay small. */
static bool is_plain_call(const step *each) {
    bool is_plain = each->kind == STEP_CALL && !each->epilogue;
    for (int i = 0; is_plain && i < each->loop_count; i++)
        is_plain = each->loops[i]->kind != EXPR_INDEX;
    for (int i = 0; is_plain && i < each->arg_count; i++) {
        const occ_arg *arg = each->args[i];
        if (arg && arg->kept)
            return false;
        const occ_expr *x = !arg ? NULL : arg->count ? arg->numbers[0] : arg->place.at[0];
        is_plain = !arg || (arg->kind != ARG_SIZES && arg->kind != ARG_STRUCT && !arg->list &&
                            is_trivial(x) && x->depth <= 2 && !occ_reads_data(x));
    }
    return is_plain;
}

step_call call_for_step(printer *run, step *each) {
    if (is_plain_call(each))
        return (step_call){kernel_call_text(run, each), kernel_can_fail(each->kernel), false};
    context *ctx = empty_scratch(run->ctx); /* most steps print like an earlier one */
    printer body = printer_in(ctx, run->file);
    const char *preamble = "";
    if (each->kind == STEP_CALL) {
        preamble = print_call(&body, each);
    } else {
        body.written = each->target.value;
        add_parameter(&body, each->target.value, "y");
        print_assignment(&body, each, NULL);
    }
    if (body.can_fail)
        line(&body, "return %s_OK;", run->file->macro_prefix);
    const char *lines = close_block(&body);
    const char *parameters =
        list_parameters(&body, "TN", ", ", each->works_in_place ? "" : "restrict ");
    const char *head =
        format(ctx, "OCC_STEP %s " OWN_NAME "(%s) {", body.can_fail ? "int" : "void", parameters);
    const char *name = define_function(
        run->file, each, format(ctx, "%s%s%s}\n", preamble, wrap_line(ctx, head, 0), lines));
    if (run->file->chooses_at_run_time && !run->file->variant)
        map_put_pointer(run->ctx, &run->file->step_functions, each, name);
    map_free(ctx, &body.pointers);
    const char *call = format(run->ctx, "%s(%s)", name, list_arguments(run, &body));
    if (each->may_copy_onto_itself)
        call = format(run->ctx, "if (%s != %s) %s", address_text(run, each->target.value, NULL),
                      address_text(run, body.buffers.at[1], NULL), call);
    return (step_call){call, body.can_fail, body.shares_a_loop};
}
