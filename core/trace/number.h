/* The numbers of a trace, as LEB128. */
#ifndef MPITAP_CORE_TRACE_NUMBER_H
#define MPITAP_CORE_TRACE_NUMBER_H

#include <stdint.h>

#include "core/base/compiler.h"

INLINE uint8_t *put_number(uint8_t *at, uint64_t number) {
  for (; unlikely(number >= 0x80); number >>= 7) *at++ = (uint8_t)(number | 0x80);
  *at++ = (uint8_t)number;
  return at;
}

INLINE uint64_t zigzag(int32_t number) { return (uint32_t)number << 1 ^ (uint32_t)(number >> 31); }

/* Writes a TRACE_EXTENSION that is only numbers, and gives its end. */
uint8_t *put_extension(uint8_t *at, unsigned kind, const uint64_t *numbers, unsigned count);
#define PUT_EXTENSION(at, kind, ...)                       \
  put_extension(at, kind, (const uint64_t[]){__VA_ARGS__}, \
                sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))

#endif
