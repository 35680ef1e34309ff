/* A library whose time is in a routine that it does not export, with the name WORKER. */
#include "burn.h"

#ifndef WORKER
#define WORKER worker
#endif

static APART void WORKER(double seconds) { BURN(seconds); }

void library_entry(double seconds) { WORKER(seconds); }
