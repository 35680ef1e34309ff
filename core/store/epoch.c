#include "core/store/epoch.h"

uint64_t process_epoch = 1;
uintptr_t calls_unwanted;

void calls_want(int change) {
  static int wanted_by;
  wanted_by += change;
  POKE(calls_unwanted, wanted_by ? 0 : UINTPTR_MAX);
  epoch_advance();
}
