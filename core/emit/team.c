/* --threads: each stretch of plain steps is one parallel region. The threads share out the heavy
 * steps, and wait for each other only around those. */
#include "emit/printer.h"

/* Iterations below which threads cost more than they save. */
enum { PARALLEL_WORK = 1 << 15 };

bool suits_threads(step *each) {
    const program *owner = each->node->program;
    if (owner->options->threads == 1)
        return false;
    for (int i = 0; each->kind == STEP_CALL && i < each->loop_count; i++)
        if (each->loops[i] == owner->worker)
            return !kernel_can_fail(each->kernel);
    return each->kind == STEP_ASSIGN && each->target.value->formula == each &&
           !((each->expr->flags | each->target.at[0]->flags) & HAS_CHECK) &&
           estimate_work(each, LIKELY_ITERATIONS) >= PARALLEL_WORK;
}

step *last_of_team(step *first, const map *parts) {
    step *last = NULL;
    for (step *each = first; each && suits_part(each); each = each->next) {
        const step *end = map_get_pointer(parts, each);
        bool is_shared = suits_threads(each);
        while (end && each != end)
            is_shared |= suits_threads(each = each->next);
        if (!last && !is_shared)
            return NULL;
        last = is_shared ? each : last;
    }
    return last;
}

const char *failure_name(emitter *file) {
    if (!file->failure_name)
        file->failure_name = claim_name(file, "failure");
    return file->failure_name;
}

void print_in_team(printer *run, step_call call) {
    const char *failure = failure_name(run->file);
    if (run->has_shared_step && !call.is_shared)
        line(run, "#pragma omp barrier");
    run->has_shared_step = call.is_shared;
    line(run, "if (%s(%s))", call.is_shared ? "occ_joins" : "occ_leads", failure);
    line(run, "    %s%s;", call.can_fail ? format(run->ctx, "*%s = ", failure) : "", call.text);
}

void print_parallel_region(printer *run, const char *call) {
    emitter *file = run->file;
    const char *count = scalar_text(run, file->owner->worker_count);
    file->uses_threads = true;
    open_block(run);
    line(run, "int %s[1] = {%s_OK};", failure_name(file), file->macro_prefix);
    line(run, "#pragma omp parallel num_threads(%s)", count);
    line(run, "%s;", call);
    line(run, "if (*%s)", failure_name(file));
    line(run, "    return *%s;", failure_name(file));
    close_block_under(run, "");
}
