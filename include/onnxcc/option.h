/* Options of a plugin's own, which the user sets with `--plugin-option NAME=VALUE`. */
#ifndef ONNXCC_PLUGIN_OPTION_H
#define ONNXCC_PLUGIN_OPTION_H

#include <onnxcc/types.h>

typedef enum {
    OCC_TEXT_OPTION = 0,
    OCC_NUMBER_OPTION = 1 /* a whole number from 0 up; K, M or G after it are powers of 1,024 */
} occ_option_kind;

/* The core refuses a name that no module lists, and a value that is not of the option's kind. */
typedef struct occ_option {
    const char *name OCC_OR_ZERO; /* it starts with the plugin's own, as in "acme.sram" */
    occ_option_kind kind OCC_OR_ZERO;
    const char *fallback OCC_OR_ZERO; /* the value if the user gives none; NULL is "" or 0 */
    const char *about OCC_OR_ZERO;
} occ_option;

OCC_API const char *occ_option_text(occ_node *node, const char *name);
OCC_API int64_t occ_option_number(occ_node *node, const char *name);

#endif
