/* Growing arrays in a context's memory. A zeroed one is empty. */
#ifndef ONNXCC_LIST_H
#define ONNXCC_LIST_H

#include "base/context.h"

#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *at;                                                                                  \
        size_t count, capacity;                                                                    \
    }

/* `item` is evaluated first, so it may itself add to the list. */
#define PUSH(ctx, list, item)                                                                      \
    do {                                                                                           \
        __typeof__(*(list).at) pushed_item = (item);                                               \
        if ((list).count == (list).capacity)                                                       \
            (list).at = grow_list(ctx, (list).at, &(list).capacity, sizeof(pushed_item));          \
        (list).at[(list).count++] = pushed_item;                                                   \
    } while (0)

/* Points `name` at each item. The list must not grow meanwhile. */
#define EACH(name, list)                                                                           \
    for (__typeof__(&*(list).at) name = (list).at; name && name < (list).at + (list).count; name++)

typedef LIST(const char *) path_list;

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

void *grow_list(context *ctx, const void *items, size_t *capacity, size_t item_size);

#endif
