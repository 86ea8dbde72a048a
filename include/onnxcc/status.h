/* A kernel may include this header: the core copies it into the output where it is used. */
#ifndef ONNXCC_STATUS_H
#define ONNXCC_STATUS_H

/* What generated code returns. A kernel that can fail returns one of these as an int. */
typedef enum {
    OCC_OK,
    OCC_BAD_DIMS,     /* dimensions are out of range or disagree */
    OCC_BAD_INDEX,    /* an index in the data is out of range */
    OCC_BAD_CAPACITY, /* a size that depends on data passed its capacity */
    OCC_BAD_WEIGHTS,  /* the weights are another model's */
    OCC_BAD_VALUE,    /* an operand's value breaks its operator's rules */
    OCC_BAD_BRANCH    /* the branch taken cannot work with these shapes */
} occ_status;

#endif
