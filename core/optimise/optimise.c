#include "optimise/passes.h"

void optimise(program *owner) {
    bool fuses = !owner->options->unoptimised;
    choose_interface(owner);
    if (fuses) {
        run_fusions(owner, OCC_CANONICALISE);
        run_fusions(owner, OCC_QUANTISE);
    }
    if (fuses && owner->tensor_limit)
        run_fusions(owner, OCC_STREAM);
    run_fusions(owner, OCC_TARGET);
    choose_weights(owner, remove_dead_steps(owner));
    if (fuses)
        inline_moves(owner, remove_dead_steps(owner));
    step_list live = remove_dead_steps(owner);
    choose_layouts(owner, live);
    if (fuses)
        fuse_formulas(owner, live);
    lower_loads(owner, remove_dead_steps(owner));
    live = remove_dead_steps(owner);
    if (fuses && fuse_epilogues(owner, live))
        live = remove_dead_steps(owner);
    if (fuses && write_parts_in_place(owner, live))
        live = remove_dead_steps(owner);
    reshape_loops(owner, live);
    split_long_sums(owner, live);
    remove_dead_steps(owner);
}
