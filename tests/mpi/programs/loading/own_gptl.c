/* A library with its own copy of GPTL, which says whose timer it was asked to start. */
#include <stdio.h>

#ifndef COPY
#define COPY 1
#endif

int GPTLstart(const char *name) { return printf("copy %d starts %s\n", COPY, name) < 0; }

void work(void) { GPTLstart("step"); }
