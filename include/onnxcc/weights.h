/* For kernels: reading weights that may lie where pointers cannot reach, as in an AVR's flash. */
#ifndef ONNXCC_WEIGHTS_H
#define ONNXCC_WEIGHTS_H

/* An element of an argument from occ_reads_weights, as in OCC_WEIGHT(float, scales[i]). */
#define OCC_WEIGHT(type, element) (element)

#endif
