/* Does what a sampler's signal could disturb, and checks that nothing was. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <mpi.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "burn.h"
#include "scenarios.h"

static const struct timespec moment = {0, 1000};

static APART void work(double seconds) { BURN(seconds); }

static void system_calls(void) {
  int events = epoll_create1(0);
  struct epoll_event event;
  REPEAT_FOR(0.3) {
    CHECK(nanosleep(&moment, NULL) == 0 && ppoll(NULL, 0, &moment, NULL) == 0);
    CHECK(poll(NULL, 0, 0) == 0 && epoll_wait(events, &event, 1, 0) == 0);
    errno = EDOM;
    for (volatile int turn = 0; turn < 100000; turn += 1) continue;
    CHECK(*(volatile int *)&errno == EDOM);
  }
  work(0.2);
}

static void blocked_signals(void) {
  sigset_t all, none, pending;
  sigfillset(&all);
  sigemptyset(&none);
  CHECK(pthread_sigmask(SIG_SETMASK, &all, NULL) == 0);
  work(0.2);
  CHECK(sigpending(&pending) == 0 && sigisemptyset(&pending));
  CHECK(sigtimedwait(&all, NULL, &moment) == -1 && errno == EAGAIN);
  CHECK(ppoll(NULL, 0, &moment, &none) == 0);
}

static void refuse(int number) { _exit(100 + number); }

static void own_handlers(void) {
  for (int number = 1; number < NSIG; number++) signal(number, refuse);
  work(0.1);
  for (int number = 1; number < NSIG; number++) signal(number, SIG_DFL);
  work(0.1);
}

/* glibc passes setuid to the other threads with the signal that takes samples. */
static void changes_user(void) {
  for (int pass = 0; pass < 4; pass++) {
    work(0.05);
    CHECK(setuid(getuid()) == 0);
  }
}

static void children(void) {
  for (int pass = 0; pass < 4; pass++) {
    int status;
    pid_t child = fork();
    if (child == 0) {
      work(0.02);
      execlp("sh", "sh", "-c", "i=0; while [ $i -lt 20000 ]; do i=$((i + 1)); done", NULL);
      _exit(1);
    }
    work(0.05);
    CHECK(waitpid(child, &status, 0) == child && status == 0);
  }
}

static void tiny_alternate_stack(void) {
  char *pages = mmap(NULL, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK(mprotect(pages, 4096, PROT_NONE) == 0);
  CHECK(sigaltstack(&(stack_t){.ss_sp = pages + 4096, .ss_size = 2048}, NULL) == 0 ||
        errno == ENOMEM);
  work(0.2);
}

/* It leaves less room than any signal needs. */
static void *fill_stack(void *unused) {
  pthread_attr_t attributes;
  char *end;
  size_t size;
  CHECK(pthread_getattr_np(pthread_self(), &attributes) == 0);
  CHECK(pthread_attr_getstack(&attributes, (void **)&end, &size) == 0);
  work(0.001);
  volatile char filler[(char *)&size - end - 768];
  filler[0] = 0;
  work(0.3 + filler[0]);
  return unused;
}

static void small_stack(void) {
  pthread_attr_t attributes;
  pthread_t other;
  pthread_attr_init(&attributes);
  CHECK(pthread_attr_setstacksize(&attributes, 40 << 10) == 0);
  CHECK(pthread_create(&other, &attributes, fill_stack, NULL) == 0);
  work(0.2);
  CHECK(pthread_join(other, NULL) == 0);
}

static int count_object(struct dl_phdr_info *object, size_t size, void *count) {
  (void)object, (void)size;
  ++*(int *)count;
  return 0;
}

/* These hold the locks that a careless handler would take. */
static void loader_and_allocator(void) {
  int count = 0;
  REPEAT_FOR(0.3) {
    void *library = dlopen("libanl.so.1", RTLD_NOW), *volatile memory = malloc(1 << 20);
    for (int pass = 0; pass < 100; pass++) dl_iterate_phdr(count_object, &count);
    free(memory);
    CHECK(library && dlclose(library) == 0);
  }
  work(0.2);
}

static void *work_briefly(void *unused) {
  BURN(0.001);
  return unused;
}

static void brief_threads(void) {
  for (int pass = 0; pass < 200; pass++) {
    pthread_t other;
    CHECK(pthread_create(&other, NULL, work_briefly, NULL) == 0 && pthread_join(other, NULL) == 0);
  }
  work(0.2);
}

static void only_works(void) { work(0.2); }

int main(int argc, char **argv) {
  static const scenario table[] = {SCENARIO(system_calls),  SCENARIO(blocked_signals),
                                   SCENARIO(own_handlers),  SCENARIO(changes_user),
                                   SCENARIO(children),      SCENARIO(tiny_alternate_stack),
                                   SCENARIO(small_stack),   SCENARIO(loader_and_allocator),
                                   SCENARIO(brief_threads), SCENARIO(only_works)};
  int provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  RUN_SCENARIO(table, argv[1]);
  MPI_Finalize();
  return 0;
}
