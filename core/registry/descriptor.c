/* Copies what a module describes into structs of today's sizes, so that no other code need ask
 * which headers it was built with. */
#include <string.h>

#include "registry/module.h"

typedef struct {
    context *ctx;
    const char *path;
} reader;

static void check_size(const reader *self, size_t stated, size_t own) {
    if (stated < sizeof(void *) || stated > own)
        refuse_module(
            self->ctx, self->path,
            "it gives %zu bytes for a struct that has %zu in this onnxcc\n"
            "hint: rebuild it against this onnxcc's headers, with OCC_PLUGIN or OCC_MODULE",
            stated, own);
}

/* The list ends with an entry whose first `key_size` bytes are zero, and so does the copy. */
static void *copy_list(const reader *self, const void *list, size_t stated, size_t own,
                       size_t key_size) {
    static const char zeros[sizeof(void *)];
    const char *bytes = list;
    if (!list)
        return NULL;
    check_size(self, stated, own);
    size_t count = 0;
    while (memcmp(bytes + count * stated, zeros, key_size) != 0)
        count++;
    char *copy = allocate(self->ctx, count + 1, own);
    for (size_t i = 0; i < count; i++)
        copy_struct(copy + i * own, own, bytes + i * stated, stated);
    return copy;
}

static const occ_schema *copy_schema(const reader *self, const occ_plugin *plugin,
                                     const occ_schema *given) {
    check_size(self, plugin->schema_size, sizeof *given);
    occ_schema *schema =
        copy_struct(NEW(self->ctx, occ_schema), sizeof *schema, given, plugin->schema_size);
    schema->versions =
        copy_list(self, schema->versions, plugin->version_size, sizeof(occ_version), sizeof(int));
    return schema;
}

static void check_version(const reader *self, const occ_plugin *given) {
    if (given->abi_version != OCC_ABI_VERSION)
        refuse_module(self->ctx, self->path,
                      "it was built for ABI %d, but this onnxcc has ABI %d\n"
                      "hint: rebuild it against this onnxcc's headers",
                      given->abi_version, OCC_ABI_VERSION);
    if (given->abi_revision > OCC_ABI_REVISION)
        refuse_module(self->ctx, self->path,
                      "it was built for ABI %d.%d, but this onnxcc has ABI %d.%d\n"
                      "hint: use a newer onnxcc, or rebuild it against this one's headers",
                      given->abi_version, given->abi_revision, OCC_ABI_VERSION, OCC_ABI_REVISION);
    check_size(self, given->size, sizeof *given);
}

const occ_plugin *read_descriptor(context *ctx, const char *path, const occ_plugin *given) {
    const reader self = {ctx, path};
    check_version(&self, given);
    occ_plugin *plugin = copy_struct(NEW(ctx, occ_plugin), sizeof *plugin, given, given->size);

    occ_operator *operators = copy_list(&self, plugin->operators, plugin->operator_size,
                                        sizeof *operators, sizeof(void *));
    for (occ_operator *each = operators; each && each->schema; each++)
        each->schema = copy_schema(&self, plugin, each->schema);
    plugin->operators = operators;

    plugin->fusions =
        copy_list(&self, plugin->fusions, plugin->fusion_size, sizeof(occ_fusion), sizeof(void *));

    occ_target *targets =
        copy_list(&self, plugin->targets, plugin->target_size, sizeof *targets, sizeof(void *));
    for (occ_target *each = targets; each && each->name; each++)
        each->variants = copy_list(&self, each->variants, plugin->variant_size, sizeof(occ_variant),
                                   sizeof(void *));
    plugin->targets = targets;

    plugin->accelerators = copy_list(&self, plugin->accelerators, plugin->accelerator_size,
                                     sizeof(occ_accelerator), sizeof(void *));
    plugin->options =
        copy_list(&self, plugin->options, plugin->option_size, sizeof(occ_option), sizeof(void *));
    return plugin;
}
