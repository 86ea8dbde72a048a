/* What a tensor at the generated code's interface stands for. Generated headers use these numbers.
 */
#ifndef ONNXCC_ROLES_H
#define ONNXCC_ROLES_H

typedef enum {
    ROLE_TENSOR,
    ROLE_PRESENCE, /* of an optional, whose content follows */
    ROLE_ELEMENTS, /* of a sequence, whose table follows */
    ROLE_TABLE,
    ROLE_KEYS, /* of a map, whose values follow */
    ROLE_VALUES,
    ROLE_LABELLED_ROWS,
    ROLE_STATE /* the bytes of a growing state */
} port_role;

#endif
