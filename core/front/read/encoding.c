#include "front/read/encoding.h"

#include <iconv.h>

bool add_converted(text *out, const char *to, const char *from, byte_span bytes) {
    size_t room = bytes.size * 4; /* enough between any of UTF-8, UTF-16 and UTF-32 */
    char *converted = heap_resize(out->ctx, NULL, room), *end = converted;
    char *rest = (char *)bytes.at;
    iconv_t converter = iconv_open(to, from);
    if ((intptr_t)converter == -1)
        fail(out->ctx, "this system's iconv cannot turn %s into %s", from, to);
    bool is_valid = iconv(converter, &rest, &bytes.size, &end, &room) != (size_t)-1;
    iconv_close(converter);
    text_add_bytes(out, converted, (size_t)(end - converted));
    heap_free(out->ctx, converted);
    return is_valid;
}

bool add_as_utf8(text *out, const char *encoding, byte_span bytes) {
    return add_converted(out, "UTF-8", encoding, bytes);
}
