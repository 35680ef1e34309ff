#include "core/trace/number.h"

#include "core/base/trace_format.h"

uint8_t *put_extension(uint8_t *at, unsigned kind, const uint64_t *numbers, unsigned count) {
  *at = TRACE_EXTENSION << 4;
  uint8_t *size = put_number(at + 1, kind), *end = size + 1;
  for (unsigned index = 0; index < count; index++) end = put_number(end, numbers[index]);
  *size = (uint8_t)(end - size - 1);
  return end;
}
