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
    choose_weights(owner);
    if (fuses)
        inline_moves(owner);
    choose_layouts(owner);
    if (fuses)
        fuse_formulas(owner);
    lower_loads(owner);
    if (fuses) {
        fuse_epilogues(owner);
        write_parts_in_place(owner);
    }
    reshape_loops(owner);
    remove_dead_steps(owner);
}
