/* What onnxcc/weights.h is under --program-memory. */
#define OCC_WEIGHT(type, element) OCC_FLASH(type, element)
