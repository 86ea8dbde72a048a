/* Elements that are only ever moved or compared. */
#ifndef ONNXCC_RUNTIME_ELEMENTS_H
#define ONNXCC_RUNTIME_ELEMENTS_H

typedef const char *occ_text;

typedef struct {
    float real, imaginary;
} occ_complex64;

typedef struct {
    double real, imaginary;
} occ_complex128;

#endif
