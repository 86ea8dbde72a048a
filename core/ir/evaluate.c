/* Works out a constant from the weights that it comes from. Whatever lies between is held only for
 * as long as it is needed, so that a large model is folded in little more than one tensor's room.
 */
#include <stdlib.h>
#include <string.h>

#include "base/mapping.h"
#include "ir/program.h"

typedef struct {
    program *owner;
    step_list steps;
    value_list temporaries;
    map last_use; /* by value: the last step that touches it */
} evaluation;

static value_list touched_by(step *each) {
    value_list touched = {0};
    add_read(each, &touched);
    add_written(each, &touched);
    return touched;
}

static int by_id(const void *a, const void *b) {
    uint32_t first = (*(step *const *)a)->id, second = (*(step *const *)b)->id;
    return (first > second) - (first < second);
}

static void gather_steps(evaluation *self, occ_value *wanted) {
    context *ctx = self->owner->ctx;
    map seen = {0};
    PUSH(ctx, self->temporaries, wanted);
    map_put_pointer(ctx, &seen, wanted, wanted);
    for (size_t i = 0; i < self->temporaries.count; i++) {
        const occ_value *x = self->temporaries.at[i];
        step_list writers = x->recipe.count > 0 ? x->recipe : x->writers;
        EACH (writer, writers) {
            if (map_get_pointer(&seen, *writer))
                continue;
            map_put_pointer(ctx, &seen, *writer, *writer);
            PUSH(ctx, self->steps, *writer);
            value_list touched = touched_by(*writer);
            EACH (value, touched) {
                if (!(*value)->data && !map_get_pointer(&seen, *value)) {
                    map_put_pointer(ctx, &seen, *value, *value);
                    PUSH(ctx, self->temporaries, *value);
                }
            }
        }
    }
    map_free(ctx, &seen);
    qsort(self->steps.at, self->steps.count, sizeof(step *), by_id);
}

typedef struct {
    step *call;
    occ_index turn;
    LIST(void *) copies; /* of operands that are not aligned in the file */
    const char **bases;  /* by argument */
} invocation;

static occ_expr *dense_strides(rewriter *self, occ_expr *x) {
    (void)self;
    return x->kind == EXPR_STRIDE ? dense_stride(x->value, (int)x->constant.integer) : NULL;
}

static scalar number_at(const invocation *self, occ_expr *x) {
    x = rewrite(&(rewriter){dense_strides, HAS_STRIDE, NULL, 0}, x);
    x = substitute(x, self->turn.rank, self->call->loops, self->turn.at);
    if (x->kind == EXPR_CONSTANT)
        return x->constant;
    /* It loads from a constant, which has its data by now. */
    scalar stored = {0};
    occ_value *holder = stored_constant(x->program, x->type, (occ_shape){0}, &stored);
    step assignment = {
        .kind = STEP_ASSIGN, .node = self->call->node, .target = {holder, 0, NULL}, .expr = x};
    (void)interpret(&assignment);
    return scalar_load(x->type, &stored, 0);
}

static void *record_for(const invocation *self, const occ_arg *arg) {
    context *ctx = self->call->node->program->ctx;
    char *record =
        allocate(ctx, 1, arg->members ? arg->struct_size : (size_t)arg->count * sizeof(ptrdiff_t));
    for (int i = 0; i < arg->count; i++) {
        char *member =
            record + (arg->members ? arg->members[i].offset : (size_t)i * sizeof(ptrdiff_t));
        scalar number = number_at(self, arg->numbers[i]);
        if (arg->numbers[i]->type == OCC_FLOAT)
            *(float *)member = (float)number.real;
        else
            *(ptrdiff_t *)member = (ptrdiff_t)number.integer;
    }
    return record;
}

static occ_word word_for(const invocation *self, int position) {
    const occ_arg *arg = self->call->args[position];
    if (!arg || arg->kind == ARG_EPILOGUE)
        return (occ_word){.pointer = NULL};
    if (arg->kind == ARG_NUMBER)
        return kernel_word(self->call->kernel, position, arg->numbers[0]->type,
                           number_at(self, arg->numbers[0]));
    if (arg->kind == ARG_SIZES || arg->kind == ARG_STRUCT)
        return (occ_word){.pointer = record_for(self, arg)};
    occ_value *x = arg->place.value;
    occ_expr *offset =
        occ_ravel(self->call->node, occ_axes(x->rank, arg->place.at), occ_shape_of(x));
    size_t skipped = (size_t)number_at(self, offset).integer * element_bytes(x->type);
    return (occ_word){.pointer = (void *)(self->bases[position] + skipped)};
}

static bool invoke_in_loops(invocation *self) {
    const step *call = self->call;
    int depth = self->turn.rank;
    if (depth == call->loop_count) {
        occ_word words[MOST_KERNEL_OPERANDS] = {0};
        for (int i = 0; i < call->arg_count; i++)
            words[i] = word_for(self, i);
        return call->kernel->invoke(words).integer == OCC_OK || !kernel_can_fail(call->kernel);
    }
    int64_t turns = number_at(self, extent_of(call->loops[depth])).integer;
    bool going = true;
    for (int64_t turn = 0; going && turn < turns; turn++) {
        occ_append(&self->turn, occ_size(call->node, turn));
        going = invoke_in_loops(self);
        self->turn.rank = depth;
    }
    return going;
}

static bool invoke(step *call) {
    program *owner = call->node->program;
    invocation self = {.call = call,
                       .bases = NEW_ARRAY(owner->ctx, const char *, (size_t)call->arg_count)};
    for (int i = 0; i < call->arg_count; i++) {
        const occ_value *x = call->args[i] ? call->args[i]->place.value : NULL;
        self.bases[i] = x ? x->data : NULL;
        if (x && (uintptr_t)x->data % element_bytes(x->type) != 0) {
            void *copy =
                memcpy(heap_resize(owner->ctx, NULL, fixed_bytes(x)), x->data, fixed_bytes(x));
            release_mapped_bytes(owner->ctx, x->data, fixed_bytes(x));
            PUSH(owner->ctx, self.copies, copy);
            self.bases[i] = copy;
        }
    }
    bool succeeded = invoke_in_loops(&self);
    EACH (copy, self.copies)
        heap_free(owner->ctx, *copy);
    return succeeded;
}

static void drop_data(occ_value *x) {
    heap_free(x->program->ctx, (void *)x->data);
    x->data = NULL;
}

/* An empty tensor's other axes may be of any size, so their loops are not to be entered. */
static bool does_nothing(step *each) {
    value_list results = {0};
    add_written(each, &results);
    bool has_effect = each->kind != STEP_CALL || kernel_can_fail(each->kernel);
    EACH (result, results)
        has_effect |= fixed_count(*result) != 0;
    return !has_effect || has_no_turns(each);
}

static bool run_step(evaluation *self, step *each) {
    value_list touched = touched_by(each);
    EACH (value, touched) {
        if (!(*value)->data)
            (*value)->data = memset(heap_resize(self->owner->ctx, NULL, fixed_bytes(*value)), 0,
                                    fixed_bytes(*value));
    }
    bool succeeded =
        does_nothing(each) || (each->kind == STEP_CALL ? invoke(each) : interpret(each));
    EACH (value, touched) {
        const step *last = map_get_pointer(&self->last_use, *value);
        if (!last && (*value)->data)
            release_mapped_bytes(self->owner->ctx, (*value)->data, fixed_bytes(*value));
        else if (last == each && *value != self->temporaries.at[0])
            drop_data(*value);
    }
    return succeeded;
}

void *evaluate(occ_value *x) {
    evaluation self = {.owner = x->program};
    context *ctx = self.owner->ctx;
    gather_steps(&self, x);
    EACH (each, self.steps) {
        value_list touched = touched_by(*each);
        EACH (value, touched)
            if (!(*value)->data)
                map_put_pointer(ctx, &self.last_use, *value, *each);
    }
    bool succeeded = true;
    for (size_t i = 0; succeeded && i < self.steps.count; i++)
        succeeded = run_step(&self, self.steps.at[i]);

    void *elements = succeeded ? (void *)x->data : NULL;
    if (succeeded)
        x->data = NULL;
    EACH (value, self.temporaries)
        drop_data(*value);
    map_free(ctx, &self.last_use);
    return elements;
}

bool materialise(occ_value *x) {
    if (x->is_constant && !x->data) {
        x->data = evaluate(x);
        x->is_constant = x->data != NULL;
        x->may_fail = !x->is_constant;
    }
    return x->is_constant;
}
