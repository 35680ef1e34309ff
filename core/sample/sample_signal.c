#include "core/sample/sample_signal.h"

#include <dlfcn.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/base/linkage.h"
#include "core/base/loaded_objects.h"
#include "core/profile/polls.h"
#include "core/profile/slow_steps.h"
#include "core/sample/unwinder.h"

#if defined(__x86_64__)
#define KNOWS_PROCESSOR true
#define PROGRAM_COUNTER(machine) ((machine).gregs[REG_RIP])
#define STACK_POINTER(machine) ((machine).gregs[REG_RSP])
#elif defined(__aarch64__)
#define KNOWS_PROCESSOR true
#define PROGRAM_COUNTER(machine) ((machine).pc)
#define STACK_POINTER(machine) ((machine).sp)
#else
#define KNOWS_PROCESSOR false
#define PROGRAM_COUNTER(machine) ((void)(machine), 0)
#define STACK_POINTER(machine) ((void)(machine), 0)
#endif

typedef void signal_handler(int number, siginfo_t *about, void *context);

/* As the system call has it, since glibc's sigaction refuses this signal. */
typedef struct kernel_action {
  signal_handler *handler;
  unsigned long flags;
  void (*restorer)(void);
  uint64_t mask;
} kernel_action;

static signal_handler *libc_handler;
static const thread *main_thread;
static loaded_object front, recorder;

/* A sanitizer wraps clock_gettime with code that a handler must not run. */
uint64_t cpu_clock_ns(clockid_t clock) {
  struct timespec time = {0};
  syscall(SYS_clock_gettime, clock, &time);
  return (uint64_t)(time.tv_sec * SECOND_NS + time.tv_nsec);
}

/* OpenMP's threads work for the region that the main thread has open. */
static void note_region(raw_sample *sample) {
  const thread *owner = this_thread.self;
  if (!owner->record || !owner->regions.current->id) owner = main_thread;
  sample->region = PEEK(owner->regions.current)->id;
  sample->thread = sample->region ? thread_number(owner) : 0;
}

static bool lies_in(const loaded_object *object, uintptr_t address) {
  return address >= object->start && address < object->end;
}

static void describe(raw_sample *sample, uint32_t most_depth, const ucontext_t *context) {
  uintptr_t address = (uintptr_t)PROGRAM_COUNTER(context->uc_mcontext);
  uintptr_t stack = (uintptr_t)STACK_POINTER(context->uc_mcontext);
  const thread_record *record = this_thread.self->record;
  sample->at = clock_ticks();
  sample->recording = process_is_recording();
  bool is_in_call = record && (record->entered_at || polls_are_in_streak(this_thread.self));
  sample->in_mpi = is_in_call && stack < this_thread.inside;
  sample->in_recorder =
      lies_in(&recorder, address) || lies_in(&front, address) || stack < this_thread.in_api;
  note_region(sample);
  sample->addresses[0] = address + 1;
  sample->depth = 1;
  if (this_thread.self == main_thread && !sample->in_mpi && !sample->in_recorder)
    slow_steps_note_sample((const void *)sample->addresses[0]);
  if (most_depth > 1 && sample->recording && !sample->in_mpi && !sample->in_recorder)
    sample->depth += unwinder_find_callers(address, sample->addresses + 1, most_depth - 1);
}

static void handle(int number, siginfo_t *about, void *context) {
  if (about->si_code != SI_TIMER) {
    libc_handler(number, about, context);
    return;
  }
  KEEP_ERRNO;
  sample_queue *queue = about->si_value.sival_ptr;
  uint64_t before = queue->cpu_ns;
  queue->cpu_ns = cpu_clock_ns(CLOCK_THREAD_CPUTIME_ID);
  if (queue->added - ACQUIRE(queue->taken) == QUEUE_LENGTH) return;
  raw_sample *sample = queue_slot(queue, queue->added);
  sample->cpu_ns = ticks_between(before, queue->cpu_ns);
  describe(sample, queue->most_depth, context);
  PUBLISH(queue->added, queue->added + 1);
}

bool sample_signal_install(void) {
  kernel_action action = {0};
  syscall(SYS_rt_sigaction, SAMPLE_SIGNAL, NULL, &action, sizeof action.mask);
  if (!(action.flags & SA_SIGINFO) || !KNOWS_PROCESSOR) return false;
  libc_handler = action.handler;
  main_thread = this_thread.self;
  /* Linked statically, the recorder cannot tell its code from the program's. */
  if (!object_at((const void *)handle, &recorder) || recorder.number == 0) recorder.end = 0;
  object_at(linkage_address_in_front(), &front);
  action.handler = handle;
  /* A profiler's signal comes on the same tick, and has to see the program's address. */
  action.mask |= UINT64_C(1) << (SIGPROF - 1) | UINT64_C(1) << (SIGVTALRM - 1);
  /* A program's alternate stack may be tiny. Only Go, whose own stacks are, has to keep it. */
  if (!dlsym(RTLD_DEFAULT, "_cgo_topofstack")) action.flags &= ~(unsigned long)SA_ONSTACK;
  return syscall(SYS_rt_sigaction, SAMPLE_SIGNAL, &action, NULL, sizeof action.mask) == 0;
}
