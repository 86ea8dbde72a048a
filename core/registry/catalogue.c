/* Lists what plugins provide beside operators. Each kind is a table of text, which also gives the
 * members of its JSON. */
#include <string.h>

#include "base/json.h"
#include "base/table.h"
#include "registry/listing.h"

static const char *or_blank(const char *words) {
    return words ? words : "";
}

static const char *phase_name(occ_phase phase) {
    switch (phase) {
    case OCC_INTERFACE: return "interface";
    case OCC_CANONICALISE: return "canonicalise";
    case OCC_QUANTISE: return "quantise";
    case OCC_TARGET: return "target";
    case OCC_LOWER: return "lower";
    case OCC_BANDS: return "bands";
    case OCC_SIGNALS: return "signals";
    case OCC_NARROW: return "narrow";
    case OCC_STREAM: return "stream";
    case OCC_KERNELS: return "kernels";
    }
    return "unknown";
}

/* `root` is NULL for all. */
static table fusions_with(const registry *plugins, const char *root) {
    table rows = {.ctx = plugins->ctx, .alignments = "lll"};
    add_row(&rows, "root", "phase", "plugin");
    map listed = {0}; /* a module may have several that look alike */
    EACH (each, plugins->fusions) {
        const char *phase = phase_name(each->entry->phase);
        const char *key = format(rows.ctx, "%s %s %s", phase, each->entry->root, each->from->path);
        if (!map_get(&listed, key) && (!root || !strcmp(root, each->entry->root)))
            add_row(&rows, each->entry->root, phase, each->from->path);
        map_put(rows.ctx, &listed, key, key);
    }
    return rows;
}

static table fusions(const registry *plugins) {
    return fusions_with(plugins, NULL);
}

static table targets(const registry *plugins) {
    table rows = {.ctx = plugins->ctx, .alignments = "lll"};
    add_row(&rows, "name", "about", "plugin");
    EACH (from, plugins->modules)
        for (const occ_target *each = (*from)->plugin->targets; each && each->name; each++)
            add_row(&rows, each->name, or_blank(each->about), (*from)->path);
    return rows;
}

static table accelerators(const registry *plugins) {
    table rows = {.ctx = plugins->ctx, .alignments = "lll"};
    add_row(&rows, "name", "about", "plugin");
    EACH (each, plugins->accelerators)
        add_row(&rows, each->entry->name, or_blank(each->entry->about), each->from->path);
    return rows;
}

static table options(const registry *plugins) {
    table rows = {.ctx = plugins->ctx, .alignments = "llll"};
    add_row(&rows, "name", "value", "about", "plugin");
    EACH (each, plugins->options)
        add_row(&rows, each->entry->name, each->value, or_blank(each->entry->about),
                each->from->path);
    return rows;
}

static const struct {
    const char *name, *heading;
    table (*rows_of)(const registry *plugins);
} kinds[] = {{"fusions", "Fusions", fusions},
             {"targets", "Targets", targets},
             {"accelerators", "Accelerators", accelerators},
             {"options", "Options for --plugin-option", options}};

bool is_listed_kind(const char *kind) {
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (!strcmp(kind, kinds[i].name))
            return true;
    return !strcmp(kind, "operators");
}

static const char *as_json(table rows) {
    json_t *array = json_root(rows.ctx, json_array()), *row = NULL;
    size_t columns = strlen(rows.alignments);
    for (size_t i = columns; i < rows.cells.count; i++) {
        row = i % columns ? row : json_push(rows.ctx, array, json_object());
        json_put(rows.ctx, row, rows.cells.at[i % columns], json_text(rows.ctx, rows.cells.at[i]));
    }
    return json_print(rows.ctx, array);
}

static void add_section(text *out, const char *heading, table rows) {
    if (rows.cells.count == strlen(rows.alignments))
        return;
    EACH (cell, rows.cells)
        *cell = printable(rows.ctx, *cell);
    text_printf(out, "%s%s\n", out->length ? "\n" : "", heading);
    print_table(&rows, out);
}

void list_fusions_of(registry *plugins, const char *root, text *out) {
    add_section(out, "Fusions", fusions_with(plugins, root));
}

const char *list_provided(registry *plugins, listing_filter filter, bool json) {
    bool has_all = !filter.kind && !filter.domain && !filter.opset && !json;
    text out = {.ctx = plugins->ctx};
    if (!filter.kind || !strcmp(filter.kind, "operators"))
        text_add(&out, list_operators(plugins, filter, json));
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (!has_all && (!filter.kind || strcmp(filter.kind, kinds[i].name) != 0))
            continue;
        if (json)
            return as_json(kinds[i].rows_of(plugins));
        add_section(&out, kinds[i].heading, kinds[i].rows_of(plugins));
    }
    return out.length ? text_string(&out) : format(plugins->ctx, "0 %s", filter.kind);
}
