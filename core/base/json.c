#include "base/json.h"

#include <float.h>
#include <math.h>

#include "base/text.h"

static void release(void *root) {
    json_decref(root);
}

json_t *json_root(context *ctx, json_t *root) {
    if (!root)
        fail_for_good(ctx, "out of memory");
    defer(ctx, release, root);
    return root;
}

/* The bytes in the character that starts at `c`; 0 if Jansson does not take it for UTF-8. */
static size_t character_length(const char *c) {
    for (size_t length = 1; length <= 4 && c[length - 1]; length++) {
        json_t *character = json_stringn(c, length);
        if (character) {
            json_decref(character);
            return length;
        }
    }
    return 0;
}

static const char *as_utf8(context *ctx, const char *string) {
    text valid = {.ctx = ctx};
    for (const char *c = string; *c;) {
        size_t length = character_length(c);
        if (length)
            text_add_bytes(&valid, c, length);
        else
            text_add(&valid, "\xEF\xBF\xBD");
        c += length ? length : 1;
    }
    return text_string(&valid);
}

json_t *json_push(context *ctx, json_t *array, json_t *item) {
    if (json_array_append_new(array, item))
        fail_for_good(ctx, "out of memory");
    return item;
}

json_t *json_put(context *ctx, json_t *object, const char *key, json_t *value) {
    bool failed =
        json_object_set(object, key, value) && json_object_set(object, as_utf8(ctx, key), value);
    json_decref(value);
    if (failed)
        fail_for_good(ctx, "out of memory");
    return value;
}

json_t *json_text(context *ctx, const char *string) {
    json_t *valid = json_string(string);
    return valid ? valid : json_string(as_utf8(ctx, string));
}

json_t *json_count(double count) {
    return fabs(count) < 0x1p63 ? json_integer(llrint(count)) : json_real(fmin(count, DBL_MAX));
}

const char *json_print(context *ctx, const json_t *root) {
    size_t flags = JSON_INDENT(1) | JSON_REAL_PRECISION(6), size = json_dumpb(root, NULL, 0, flags);
    char *printed = allocate(ctx, size + 1, 1);
    if (!size || json_dumpb(root, printed, size, flags) != size)
        fail_for_good(ctx, "out of memory");
    return printed;
}
