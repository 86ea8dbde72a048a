/* Constant folding: chooses the constants to store. They are only evaluated as they are written. */
#include "optimise/passes.h"

/* A constant may be this much larger than the weights that it comes from. */
enum { SPARE_BYTES = 4096 };

static bool is_worth_storing(const occ_value *x) {
    /* A kernel's result is always stored, for that is how a target packs weights. */
    EACH (writer, x->writers)
        if ((*writer)->kind == STEP_CALL)
            return true;
    return x->data || estimate_bytes(x) <= x->source_bytes + SPARE_BYTES;
}

static void leave_to_run(occ_value *x, map *needed) {
    EACH (writer, x->writers) {
        map_put_pointer(x->program->ctx, needed, *writer, x);
        if (x->is_constant) /* a stored constant may still come from it */
            PUSH(x->program->ctx, x->recipe, copy_step(*writer));
    }
}

void choose_weights(program *owner, step_list steps) {
    map needed = {0}; /* steps that the run does */
    value_list sources = {0};
    share_tables(owner, steps);
    /* Last first, so that only the end of a chain of constants is looked at. */
    for (size_t i = steps.count; i-- > 0;) {
        step *each = steps.at[i];
        sources.count = 0;
        add_written(each, &sources);
        bool runs = sources.count == 0 || map_get_pointer(&needed, each);
        EACH (result, sources)
            runs |= !(*result)->is_constant &&
                    ((*result)->readers.count > 0 || (*result)->storage == STORED_IN_OUTPUT ||
                     (*result)->storage == STORED_IN_STATE);
        if (!runs)
            continue;
        sources.count = 0;
        add_read(each, &sources);
        EACH (source, sources) {
            occ_value *x = *source;
            if (x->is_constant && is_worth_storing(x) && (!x->may_fail || materialise(x))) {
                x->storage = STORED_IN_WEIGHTS;
                continue;
            }
            if (x->writers.count > 0 && !map_get_pointer(&needed, x->writers.at[0]))
                leave_to_run(x, &needed);
        }
    }
    map_free(owner->ctx, &needed);
}
