#include "ir/dump.h"

/* A part this deep gets a name if a step uses it twice, or else the text could grow exponentially.
 */
enum { DEEP = 3 };

typedef struct {
    context *ctx;
    text *out;
    expr_printer exprs;
    int depth;
    map names, name_counts; /* by value or symbol, and by the model's name */
    int unnamed_count;
    const occ_node *last_node;
    /* Of the current step. */
    map uses, shared_names;
    expr_list indices, shared;
} dumper;

/* Names go by the order of first use, so that a change elsewhere leaves them alone. */
static const char *name_for(dumper *self, const void *thing, const char *sign, const char *given) {
    const char *name = map_get_pointer(&self->names, thing);
    if (name)
        return name;
    name = given ? format(self->ctx, "%s%s", sign, printable(self->ctx, given))
                 : format(self->ctx, "%s%d", sign, ++self->unnamed_count);
    int *count = map_get(&self->name_counts, name);
    if (count)
        name = format(self->ctx, "%s'%d", name, ++*count);
    else
        map_put(self->ctx, &self->name_counts, name, NEW(self->ctx, int));
    map_put_pointer(self->ctx, &self->names, thing, name);
    return name;
}

static const char *value_name(dumper *self, const occ_value *x) {
    return name_for(self, x, "%", x->name);
}

static const char *symbol_name(dumper *self, const symbol *size) {
    return name_for(self, size, "$", size->name);
}

static void print_list(dumper *self, const char *open, int count, occ_expr *const exprs[],
                       const char *close) {
    text_add(self->out, open);
    for (int i = 0; i < count; i++) {
        text_add(self->out, i ? ", " : "");
        print_expr(&self->exprs, exprs[i]);
    }
    text_add(self->out, close);
}

static void print_call(dumper *self, const char *name, const occ_expr *x) {
    text_add(self->out, name);
    print_list(self, "(", x->count, x->operands, ")");
}

static void print_place(dumper *self, place where) {
    text_add(self->out, value_name(self, where.value));
    print_list(self, "[", where.rank, where.at, "]");
}

static void print_index(dumper *self, occ_expr *index) {
    size_t position = 0;
    while (position < self->indices.count &&
           self->indices.at[position]->constant.integer != index->constant.integer)
        position++;
    if (position == self->indices.count)
        PUSH(self->ctx, self->indices, index);
    text_printf(self->out, "i%zu", position);
}

static void print_range(dumper *self, occ_expr *index) {
    print_expr(&self->exprs, index);
    text_add(self->out, " < ");
    print_expr(&self->exprs, extent_of(index));
}

static void print_reduction(dumper *self, const occ_expr *x) {
    text_printf(self->out, "reduce_%s(", facts_of_op(x->op)->name);
    print_range(self, x->operands[0]);
    print_list(self, ": ", 1, x->operands + 1, ")");
}

/* False for the kinds that print_operation knows. */
static bool print_special(dumper *self, occ_expr *x) {
    switch (x->kind) {
    case EXPR_SYMBOL: text_add(self->out, symbol_name(self, x->symbol)); break;
    case EXPR_INDEX: print_index(self, x); break;
    case EXPR_LOAD:
    case EXPR_ELEMENT:
        print_place(self, (place){x->value, x->count, (occ_expr **)x->operands});
        break;
    case EXPR_STRIDE:
        text_printf(self->out, "stride(%s, %d)", value_name(self, x->value),
                    (int)x->constant.integer);
        break;
    case EXPR_REDUCE: print_reduction(self, x); break;
    case EXPR_CAST: print_call(self, occ_type_name(x->type), x); break;
    case EXPR_BITCAST:
        print_call(self, format(self->ctx, "bitcast_%s", occ_type_name(x->type)), x);
        break;
    case EXPR_CHECK: print_call(self, "checked", x); break;
    case EXPR_APPLY: print_call(self, x->kernel->function, x); break;
    default: return false;
    }
    return true;
}

static bool print_own(expr_printer *exprs, occ_expr *x) {
    dumper *self = exprs->state;
    const int *uses = map_get_pointer(&self->uses, x);
    if (!uses || *uses < 2 || x->kind == EXPR_INDEX || x->kind == EXPR_SYMBOL)
        return print_special(self, x);
    const char *name = map_get_pointer(&self->shared_names, x);
    if (!name) {
        name = format(self->ctx, "e%zu", self->shared.count);
        map_put_pointer(self->ctx, &self->shared_names, x, name);
        PUSH(self->ctx, self->shared, x);
    }
    text_add(self->out, name);
    return true;
}

static bool count_uses(visitor *walk, occ_expr *x) {
    dumper *self = walk->state;
    for (int i = 0; i < x->count; i++) {
        if (x->operands[i]->depth < DEEP)
            continue;
        int *uses = map_get_pointer(&self->uses, x->operands[i]);
        if (!uses)
            map_put_pointer(self->ctx, &self->uses, x->operands[i], uses = NEW(self->ctx, int));
        ++*uses;
    }
    return true;
}

static void start_line(const dumper *self, const char *words) {
    text_printf(self->out, "%*s%s", 4 * self->depth, "", words);
}

/* Ends a step's line, and defines the parts that it named. */
static void end_statement(dumper *self) {
    text_add(self->out, "\n");
    for (size_t i = 0; i < self->shared.count; i++) {
        start_line(self, format(self->ctx, "    where e%zu = ", i));
        if (!print_special(self, self->shared.at[i]))
            print_operation(&self->exprs, self->shared.at[i]);
        text_add(self->out, "\n");
    }
    self->indices.count = self->shared.count = 0;
    map_free(self->ctx, &self->uses);
    map_free(self->ctx, &self->shared_names);
}

static void declare(dumper *self, const char *role, const occ_value *x) {
    start_line(self,
               format(self->ctx, "%s %s: %s", role, value_name(self, x), occ_type_name(x->type)));
    print_list(self, "[", x->rank, x->dims, "]");
    end_statement(self);
}

static void declare_operands(dumper *self, step *each) {
    value_list operands = {0};
    add_read(each, &operands);
    add_written(each, &operands);
    EACH (x, operands)
        if (!map_get_pointer(&self->names, *x))
            declare(self, (*x)->data || (*x)->storage == STORED_IN_WEIGHTS ? "weight" : "tensor",
                    *x);
}

static void print_loops(dumper *self, const step *each) {
    int printed = 0;
    for (int i = 0; i < each->loop_count; i++) {
        if (each->loops[i]->kind != EXPR_INDEX)
            continue;
        text_add(self->out, printed++ ? ", " : "for ");
        print_range(self, each->loops[i]);
    }
    text_add(self->out, printed ? ": " : "");
}

static void print_assignment(dumper *self, const step *each) {
    print_loops(self, each);
    print_place(self, each->target);
    print_list(self, " = ", 1, &each->expr, "");
}

static void print_argument(dumper *self, const step *call, const occ_arg *arg) {
    if (!arg || (arg->kind == ARG_EPILOGUE && !call->epilogue)) {
        text_add(self->out, "none");
    } else if (arg->kind == ARG_READ || arg->kind == ARG_WRITE) {
        text_add(self->out, arg->kind == ARG_READ ? "in " : arg->is_scratch ? "scratch " : "out ");
        print_place(self, arg->place);
    } else if (arg->kind == ARG_EPILOGUE) {
        text_add(self->out, "epilogue(");
        print_assignment(self, call->epilogue);
        text_add(self->out, ")");
    } else if (arg->kind == ARG_STRUCT) {
        text_printf(self->out, "%s{", arg->struct_type);
        for (int i = 0; i < arg->count; i++)
            print_list(self, format(self->ctx, "%s%s = ", i ? ", " : "", arg->members[i].name), 1,
                       arg->numbers + i, "");
        text_add(self->out, "}");
    } else {
        bool is_list = arg->kind == ARG_SIZES;
        print_list(self, is_list ? "{" : "", arg->count, arg->numbers, is_list ? "}" : "");
    }
}

static void print_statement(dumper *self, const step *each) {
    switch (each->kind) {
    case STEP_ASSIGN: print_assignment(self, each); break;
    case STEP_CALL:
        print_loops(self, each);
        text_printf(self->out, "%s(", each->kernel->function);
        for (int i = 0; i < each->arg_count; i++) {
            text_add(self->out, i ? ", " : "");
            print_argument(self, each, each->args[i]);
        }
        text_add(self->out, ")");
        break;
    case STEP_SIZE:
        text_add(self->out, symbol_name(self, each->symbol));
        print_list(self, " = ", 1, &each->expr, "");
        break;
    case STEP_REQUIRE: print_list(self, "require ", 1, &each->expr, ""); break;
    case STEP_BRANCH: print_list(self, "if ", 1, &each->expr, ":"); break;
    case STEP_REPEAT: text_add(self->out, "repeat:"); break;
    case STEP_EXIT: print_list(self, "break unless ", 1, &each->expr, ""); break;
    }
}

static void print_region(dumper *self, const region *within) {
    EACH_STEP (each, within) {
        if (each->live_in != each->node->program->liveness)
            continue;
        if (each->node != self->last_node) {
            text_add(self->out, "\n");
            start_line(self, format(self->ctx, "# %s\n", node_label(each->node)));
        }
        self->last_node = each->node;
        declare_operands(self, each);
        visit_step(&(visitor){count_uses, self, 0}, each);
        start_line(self, "");
        print_statement(self, each);
        end_statement(self);
        for (int i = 0; i < 2 && each->regions[i]; i++) {
            if (i > 0)
                start_line(self, "else:\n");
            self->depth++;
            print_region(self, each->regions[i]);
            self->depth--;
        }
    }
}

static void print_statement_on(dumper *self, const char *words, occ_expr *x) {
    visit(&(visitor){count_uses, self, 0}, x);
    print_list(self, words, 1, &x, "");
    end_statement(self);
}

void dump_program(program *owner, text *out) {
    dumper self = {.ctx = owner->ctx, .out = out, .exprs = {out, print_own, &self}};
    EACH (input, owner->inputs)
        declare(&self, "input", input->value);
    EACH (output, owner->outputs)
        declare(&self, "output", output->value);
    EACH (size, owner->symbols)
        if ((*size)->kind == SYMBOL_DERIVED)
            print_statement_on(&self, format(self.ctx, "%s = ", symbol_name(&self, *size)),
                               (*size)->definition);
    EACH (condition, owner->conditions)
        print_statement_on(&self, "require ", *condition);
    print_region(&self, &owner->top);
    map_free(self.ctx, &self.names);
    map_free(self.ctx, &self.name_counts);
}
