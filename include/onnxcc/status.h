/* A kernel may include this header: the core copies it into the output where it is used. */
#ifndef ONNXCC_STATUS_H
#define ONNXCC_STATUS_H

/* What generated code returns. A kernel that can fail returns one of these as an int. */
typedef enum {
    OCC_OK = 0,
    OCC_BAD_DIMS = 1,     /* dimensions are out of range or disagree */
    OCC_BAD_INDEX = 2,    /* an index in the data is out of range */
    OCC_BAD_CAPACITY = 3, /* a size that depends on data passed its capacity */
    OCC_BAD_WEIGHTS = 4,  /* the weights are another model's */
    OCC_BAD_VALUE = 5,    /* an operand's value breaks its operator's rules */
    OCC_BAD_BRANCH = 6,   /* the branch taken cannot work with these shapes */
    OCC_BAD_DEVICE = 7    /* an accelerator or its library failed */
} occ_status;

#endif
