#include "base/table.h"

#include <string.h>

void add_row(table *rows, ...) {
    va_list cells;
    va_start(cells, rows);
    for (const char *column = rows->alignments; *column; column++)
        PUSH(rows->ctx, rows->cells, va_arg(cells, const char *));
    va_end(cells);
}

void print_table(const table *rows, text *out) {
    size_t columns = strlen(rows->alignments);
    int *widths = NEW_ARRAY(rows->ctx, int, columns);
    for (size_t i = 0; i < rows->cells.count; i++) {
        int length = (int)strlen(rows->cells.at[i]);
        widths[i % columns] = length > widths[i % columns] ? length : widths[i % columns];
    }
    for (size_t first = 0; first < rows->cells.count; first += columns) {
        int gap = 0; /* only printed if something follows it */
        for (size_t column = 0; column < columns; column++) {
            const char *cell = rows->cells.at[first + column];
            int spare = widths[column] - (int)strlen(cell);
            bool is_left = rows->alignments[column] == 'l';
            gap += 2 + (is_left ? 0 : spare);
            text_printf(out, "%*s%s", *cell ? gap : 0, "", cell);
            gap = (*cell ? 0 : gap) + (is_left ? spare : 0);
        }
        text_add(out, "\n");
    }
}

static const char *show_scaled(context *ctx, double amount, double base,
                               const char *const units[5]) {
    int unit = 0;
    for (; amount >= 999.5 && unit < 4; unit++)
        amount /= base;
    int decimals = unit == 0 || amount >= 99.95 ? 0 : amount >= 9.995 ? 1 : 2;
    return format(ctx, "%.*f%s", decimals, amount, units[unit]);
}

const char *show_amount(context *ctx, double amount) {
    return show_scaled(ctx, amount, 1000, (const char *[]){"", " k", " M", " G", " T"});
}

const char *show_size(context *ctx, double bytes) {
    return show_scaled(ctx, bytes, 1024, (const char *[]){" B", " KiB", " MiB", " GiB", " TiB"});
}
