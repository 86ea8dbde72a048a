/* Finds the plugin folders, and registers what their modules provide. */
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/quote.h"
#include "registry/module.h"
#include "registry/operators.h"

static const char installed_subfolder[] = "onnxcc/plugins";

typedef struct {
    registry *plugins;
    map folders_seen;   /* by real path */
    map target_modules; /* in the current folder, by the target's name */
    bool is_in_installed_folder;
} loader;

static void add_target(loader *load, const occ_target *target, const char *path) {
    context *ctx = load->plugins->ctx;
    const char *rival = map_get(&load->target_modules, target->name);
    if (rival)
        refuse_module(ctx, path, "it claims the target '%s', and so does %s", target->name,
                      printable(ctx, rival));
    map_put(ctx, &load->target_modules, target->name, path);
    PUSH(ctx, load->plugins->targets, target);
}

static void add_accelerator(registry *plugins, const occ_accelerator *entry, const module *from) {
    if (!is_identifier(entry->name) || !entry->claims || !entry->define)
        refuse_module(plugins->ctx, from->path,
                      "its accelerator '%s' needs an identifier for a name, 'claims' and 'define'",
                      printable(plugins->ctx, entry->name));
    PUSH(plugins->ctx, plugins->accelerators, ((known_accelerator){entry, from}));
}

static void load_module(loader *load, const char *path) {
    registry *plugins = load->plugins;
    const occ_plugin *plugin = open_module(plugins->ctx, path);
    const module *from =
        duplicate(plugins->ctx,
                  &(module){plugin, path, load->folders_seen.count, load->is_in_installed_folder},
                  sizeof *from);
    for (const occ_operator *entry = plugin->operators; entry && entry->schema; entry++)
        add_claim(plugins, (claim){entry, from});
    for (const occ_fusion *fusion = plugin->fusions; fusion && fusion->root; fusion++) {
        if (!fusion->apply)
            refuse_module(plugins->ctx, path, "its fusion for %s has no function", fusion->root);
        PUSH(plugins->ctx, plugins->fusions, ((known_fusion){fusion, from}));
    }
    for (const occ_target *target = plugin->targets; target && target->name; target++)
        add_target(load, target, path);
    for (const occ_accelerator *each = plugin->accelerators; each && each->name; each++)
        add_accelerator(plugins, each, from);
    for (const occ_option *option = plugin->options; option && option->name; option++)
        add_option(plugins, option, from);
    PUSH(plugins->ctx, plugins->modules, from);
}

static bool is_module(const struct dirent *entry) {
    const char *extension = strrchr(entry->d_name, '.');
    return entry->d_name[0] != '.' && entry->d_type != DT_DIR && extension &&
           !strcmp(extension, ".so");
}

static int by_bytes(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void close_listing(void *listing) {
    closedir(listing);
}

static path_list modules_in(context *ctx, DIR *listing, const char *folder) {
    path_list paths = {0};
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (is_module(entry))
            PUSH(ctx, paths, format(ctx, "%s/%s", folder, entry->d_name));
    if (paths.count)
        qsort(paths.at, paths.count, sizeof *paths.at, by_bytes);
    return paths;
}

/* False, with errno set, if the folder cannot be listed. */
static bool load_folder(loader *load, const char *folder) {
    context *ctx = load->plugins->ctx;
    char real[PATH_MAX];
    if (!realpath(folder, real))
        return false;
    if (map_get(&load->folders_seen, real))
        return true;
    DIR *listing = opendir(real);
    if (!listing)
        return false;
    defer(ctx, close_listing, listing);
    map_put(ctx, &load->folders_seen, format(ctx, "%s", real), folder);
    map_free(ctx, &load->target_modules);

    path_list paths = modules_in(ctx, listing, real);
    if (paths.count == 0)
        warn(ctx,
             "the plugin folder %s has no module in it\n"
             "hint: name the folder that the build put the *.so files in; subfolders are not read",
             printable(ctx, folder));
    EACH (path, paths)
        load_module(load, *path);
    return true;
}

/* An empty entry is skipped: it does not stand for the current folder, as it does in PATH. */
static void load_search_path(loader *load, const char *search_path) {
    context *ctx = load->plugins->ctx;
    char *rest = format(ctx, "%s", search_path);
    for (const char *folder; (folder = strsep(&rest, ":"));) {
        const char *shown = printable(ctx, folder);
        if (*folder && !load_folder(load, folder))
            warn(ctx, "cannot open %s, from ONNXCC_PLUGIN_PATH: %s", shown, strerror(errno));
    }
}

const char *library_folder(context *ctx) {
    Dl_info library;
    char real[PATH_MAX];
    bool is_known = dladdr(installed_subfolder, &library) && realpath(library.dli_fname, real);
    return is_known ? format(ctx, "%s", dirname(real)) : NULL;
}

static void load_installed(loader *load) {
    context *ctx = load->plugins->ctx;
    const char *home = library_folder(ctx);
    load->is_in_installed_folder = true;
    if (home)
        load_folder(load, format(ctx, "%s/%s", home, installed_subfolder));
}

/* Only a warning, since the operator may be that of a plugin which is not loaded this time. */
static void check_roots(const registry *plugins) {
    context *ctx = plugins->ctx;
    EACH (fusion, plugins->fusions) {
        const char *root = fusion->entry->root;
        operator_name name = split_operator_name(ctx, root);
        const known_operator *op = operator_named(plugins, name.domain, name.name);
        if (!op || strcmp(full_name(ctx, op), root) != 0)
            warn(ctx, "%s has a fusion whose root, '%s', is no operator that a plugin provides%s",
                 printable(ctx, fusion->from->path), printable(ctx, root),
                 suggestion(ctx, nearest_operator(plugins, root)));
    }
}

registry *load_plugins(context *ctx, const char *const *folders, size_t folder_count,
                       bool skip_installed) {
    loader load = {.plugins = NEW(ctx, registry)};
    load.plugins->ctx = ctx;
    load.plugins->operators = NEW(ctx, struct operator_table);
    for (size_t i = 0; i < folder_count; i++) {
        const char *shown = printable(ctx, folders[i]);
        if (!load_folder(&load, folders[i]))
            fail(ctx, "cannot open the plugin folder %s: %s", shown, strerror(errno));
    }
    const char *search_path = getenv("ONNXCC_PLUGIN_PATH");
    if (search_path)
        load_search_path(&load, search_path);
    if (!skip_installed)
        load_installed(&load);
    check_roots(load.plugins);
    return load.plugins;
}
