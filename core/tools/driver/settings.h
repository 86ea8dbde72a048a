/* Everything that options can set, and the table that reads them. */
#ifndef ONNXCC_SETTINGS_H
#define ONNXCC_SETTINGS_H

#include <onnxcc/onnxcc.h>

#include "base/options.h"
#include "registry/listing.h"
#include "tools/run/program.h"

typedef struct {
    context *ctx;
    compile_options compile;
    entry_options entry;
    const char *model_option; /* one that was given of those that need a model, or NULL */
    LIST(const char *) plugin_folders;
    bool skip_installed_plugins;
    listing_filter listing;
    compiler_choice compiler; /* of a shared library */
    bool arduino;
    bool json;
    double seconds; /* of a benchmark */
} settings;

/* Fails on an unknown option or a malformed value. */
void apply_option(settings *chosen, const char *option, const char *value);

#endif
