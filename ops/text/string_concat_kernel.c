#include <stddef.h>
#include <stdint.h>
#include <string.h>

static void occ_join_strings(const char **y, uint8_t *room, const char *const *fronts,
                             const char *const *backs, ptrdiff_t count) {
    for (ptrdiff_t i = 0; i < count; i++) {
        const size_t front = strlen(fronts[i]), back = strlen(backs[i]) + 1;
        y[i] = (const char *)room;
        memcpy(room, fronts[i], front);
        memcpy(room + front, backs[i], back);
        room += front + back;
    }
}
