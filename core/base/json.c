#include "base/json.h"

/* The bytes in the character that starts at `c`; 0 if it is not valid UTF-8. */
static size_t character_length(const unsigned char *c) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (*c < 0x80)
        return 1;
    size_t length = *c >= 0xF8 ? 0 : *c >= 0xF0 ? 4 : *c >= 0xE0 ? 3 : *c >= 0xC0 ? 2 : 0;
    uint32_t code = *c & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((c[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (c[i] & 0x3F);
    }
    bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code < least[length] || code > 0x10FFFF || is_surrogate ? 0 : length;
}

void text_add_json_string(text *out, const char *string) {
    text_add_char(out, '"');
    for (const unsigned char *c = (const unsigned char *)string; *c;) {
        size_t length = character_length(c);
        if (*c == '"' || *c == '\\')
            text_printf(out, "\\%c", *c);
        else if (*c < ' ' || !length)
            text_printf(out, "\\u%04x", length ? *c : 0xFFFD);
        else
            text_add_bytes(out, c, length);
        c += length ? length : 1;
    }
    text_add_char(out, '"');
}
