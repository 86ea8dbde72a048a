#include "options.h"

#include <string.h>

#include "tools/driver/settings.h"

static const char *const sets[] = {
    "--target=generic",
    "--target=avx2",
    "--target=avx512",
    "--target=x86-64",
    "--target=neon",
    "--target=cortex-m4",
    "--target=cortex-m0plus",
    "--target=rv32",
    "--target=cortex-m55 --max-ram=2000",
    "--max-ram=500 --io-in-workspace",
    "-O0",
    "--target=avx2 --threads=2",
    "--target=avx2 --weights=external",
    "--weights=embed",
    "--program-memory",
    "--io=quantized",
    "--target=avx2 --io=quantized",
    "--channels-last=x0",
    "--dim=n=1..8",
    "--const=x1=1",
};

const char *option_set(size_t number) {
    return sets[number % COUNT_OF(sets)];
}

compile_options options_of(context *ctx, const Onnx__ModelProto *model) {
    settings chosen = {.ctx = ctx, .compile = {.threads = 1, .allowed = {-1, -1}}};
    char *line = duplicate(ctx, model->doc_string.data, model->doc_string.len);
    bool is_known = false;
    for (size_t i = 0; i < COUNT_OF(sets); i++)
        is_known |= !strcmp(line, sets[i]);
    for (char *value; is_known && (value = strsep(&line, " "));) {
        const char *option = strsep(&value, "=");
        apply_option(&chosen, option, value);
    }
    chosen.compile.most_folding = 0x1p17; /* or a fold within the limit would look like a hang */
    return chosen.compile;
}
