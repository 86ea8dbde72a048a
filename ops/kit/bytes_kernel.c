#include <stddef.h>
#include <string.h>

static void occ_copy_bytes(void *y, const void *x, ptrdiff_t count) {
    if (count > 0)
        memcpy(y, x, (size_t)count);
}
