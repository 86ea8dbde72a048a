/* The plugins that are loaded, and what they provide. */
#ifndef ONNXCC_REGISTRY_H
#define ONNXCC_REGISTRY_H

#include <onnxcc/plugin.h>

#include "base/map.h"
#include "base/options.h"
#include "base/text.h"
#include "registry/signature.h"

typedef struct {
    const occ_plugin *plugin;
    const char *path;
    size_t folder; /* its place in the search order, from 1 */
    bool is_built_in;
} module;

typedef struct {
    const occ_fusion *entry;
    const module *from;
} known_fusion;

typedef struct {
    const occ_accelerator *entry;
    const module *from;
} known_accelerator;

typedef struct {
    const occ_option *entry;
    const module *from;
    const char *value;
    int64_t number; /* what that means, for an option of that kind */
} known_option;

typedef struct implementation {
    const occ_operator *entry;
    const signature *signature; /* at the opset that was asked for */
    const module *from;
    const struct implementation *next; /* the one to try if this one declines */
} implementation;

typedef struct registry {
    context *ctx;
    LIST(known_fusion) fusions; /* in folder order, then by file name */
    LIST(const occ_target *) targets;
    LIST(known_accelerator) accelerators;
    LIST(known_option) options;
    LIST(const module *) modules;
    struct operator_table *operators;
} registry;

/* Loads every *.so in `folders`, then in ONNXCC_PLUGIN_PATH, then in the installed folder unless
 * `skip_installed`. Modules stay loaded as long as the context. */
registry *load_plugins(context *ctx, const char *const *folders, size_t folder_count,
                       bool skip_installed);
/* Fails on a name that no plugin has, or a value of the wrong kind. */
void set_plugin_options(registry *plugins, const pair_list *given);
/* Runs `call`, which enters the plugin's code for `node`, so that a failure suits its language. */
void call_plugin(context *ctx, const occ_plugin *plugin, occ_node *node, void (*call)(void *),
                 void *argument);
/* Where libonnxcc is; NULL if that cannot be found. */
const char *library_folder(context *ctx);
/* Best first, or NULL. The default domain is "". Repeating a question costs one look-up. */
const implementation *find_operator(registry *plugins, const char *domain, const char *op_type,
                                    int64_t opset);
/* The newest opset at which a plugin provides the operator, or 0 if none does. */
int newest_opset_of(const registry *plugins, const char *domain, const char *op_type);
/* For an operator that find_operator lacks: "provided from opset 20", or NULL if none has it. */
const char *other_opsets(registry *plugins, const char *domain, const char *op_type, int64_t opset);

typedef struct {
    const char *domain, *name;
} operator_name;
/* From "Relu" or "com.acme::Smooth". */
operator_name split_operator_name(context *ctx, const char *spelling);

#endif
