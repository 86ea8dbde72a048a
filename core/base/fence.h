/* Shows AddressSanitizer the ends of what it did not allocate itself. Otherwise these do nothing.
 */
#ifndef ONNXCC_FENCE_H
#define ONNXCC_FENCE_H

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define HAS_FENCES
#endif
#endif

#if defined(HAS_FENCES) || defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
enum { FENCE_BYTES = 16 };
#define FENCE_OFF(bytes, size) ASAN_POISON_MEMORY_REGION(bytes, size)
#define OPEN_UP(bytes, size) ASAN_UNPOISON_MEMORY_REGION(bytes, size)
#else
enum { FENCE_BYTES = 0 };
#define FENCE_OFF(bytes, size) ((void)(bytes), (void)(size))
#define OPEN_UP(bytes, size) ((void)(bytes), (void)(size))
#endif

#endif
