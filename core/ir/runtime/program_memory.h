/* For --program-memory. An AVR's flash is an address space of its own, and all else is copied into
 * its small RAM at start-up. */
#ifndef ONNXCC_RUNTIME_PROGRAM_MEMORY_H
#define ONNXCC_RUNTIME_PROGRAM_MEMORY_H

#include <stddef.h>

#ifdef __AVR__
#include <avr/pgmspace.h>
#define OCC_IN_FLASH PROGMEM
#define OCC_FLASH_BYTE(address) pgm_read_byte(address)
#else
#define OCC_IN_FLASH
#define OCC_FLASH_BYTE(address) (*(address))
#endif

static inline void *occ_from_flash(void *to, const void *from, size_t size) {
    for (size_t i = 0; i < size; i++)
        ((unsigned char *)to)[i] = OCC_FLASH_BYTE((const unsigned char *)from + i);
    return to;
}

#ifdef __cplusplus
#define OCC_FLASH(type, element)                                                                   \
    ([&] {                                                                                         \
        type copy;                                                                                 \
        return *(type *)occ_from_flash(&copy, &(element), sizeof copy);                            \
    }())
#else
#define OCC_FLASH(type, element) (*(type *)occ_from_flash(&(type){0}, &(element), sizeof(type)))
#endif

#endif
