/* Knows no MPI, like an interpreter, and does what its arguments say, in order:
 *   local|global|deep LIBRARY    opens it in that way
 *   call N                       calls work() of the Nth library that was opened, from 0
 *   close N                      closes that library
 *   threads N                    calls its ask() from several threads at once */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 8 };

static pthread_barrier_t together;

static void *ask_together(void *ask) {
  pthread_barrier_wait(&together);
  ((void (*)(void))ask)();
  return NULL;
}

static void call_from_threads(void *ask) {
  pthread_t threads[THREADS];
  pthread_barrier_init(&together, NULL, THREADS);
  for (int at = 0; at < THREADS; at++) pthread_create(&threads[at], NULL, ask_together, ask);
  for (int at = 0; at < THREADS; at++) pthread_join(threads[at], NULL);
}

int main(int argc, char **argv) {
  void *libraries[8] = {0};
  int count = 0;
  for (int at = 1; at + 1 < argc; at += 2) {
    const char *verb = argv[at];
    void *library = libraries[strtol(argv[at + 1], NULL, 10)];
    if (!strcmp(verb, "call")) {
      ((void (*)(void))dlsym(library, "work"))();
    } else if (!strcmp(verb, "threads")) {
      call_from_threads(dlsym(library, "ask"));
    } else if (!strcmp(verb, "close")) {
      dlclose(library);
    } else {
      int flags = !strcmp(verb, "global") ? RTLD_GLOBAL : !strcmp(verb, "deep") ? RTLD_DEEPBIND : 0;
      libraries[count] = dlopen(argv[at + 1], RTLD_NOW | flags);
      if (!libraries[count++]) return puts(dlerror());
    }
  }
  return 0;
}
