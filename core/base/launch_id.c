#include "core/base/launch_id.h"

#include <ctype.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "core/base/format.h"
#include "core/base/map.h"

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

unsigned read_small_file(const char *path, char *text, unsigned size) {
  ssize_t length = 0;
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file >= 0) {
    length = read(file, text, size - 1);
    close(file);
  }
  if (length < 0) length = 0;
  text[length] = '\0';
  return (unsigned)length;
}

uint64_t process_stat(int pid, int field) {
  char path[40], text[1024];
  snprintf(path, sizeof path, "/proc/%d/stat", pid);
  read_small_file(path, text, sizeof text);
  const char *at = strrchr(text, ')'); /* the second field, a name, may hold anything */
  for (int passed = 2; at && passed < field; passed++) at = strchr(at + 1, ' ');
  return at ? strtoull(at, NULL, 10) : 0;
}

static int first_number(const char *const *variables, int otherwise) {
  for (; *variables; variables++) {
    const char *value = getenv(*variables);
    if (value && isdigit((unsigned char)*value)) return (int)strtol(value, NULL, 10);
  }
  return otherwise;
}

static uint64_t hash_text(uint64_t hash, const char *text) {
  return text ? hash_bytes(hash, text, strlen(text)) : hash;
}

/* 0 if none of them is set. */
static uint64_t hash_variables(uint64_t hash, const char *const *variables) {
  for (; *variables; variables++) hash = hash_text(hash, getenv(*variables));
  return hash;
}

static uint64_t hash_process(const launch *found, int pid) {
  return hash_add(hash_add(hash_text(0, found->host), (uint64_t)pid),
                  process_stat(pid, STAT_STARTED));
}

static const char *option_value(const char *words, unsigned length, const char *option) {
  for (const char *word = words; word < words + length; word += strlen(word) + 1) {
    const char *value = word + strlen(word) + 1;
    if (strcmp(word, option) == 0 && value < words + length) return value;
  }
  return NULL;
}

static int64_t wall_start(int pid) {
  struct timespec uptime;
  clock_gettime(CLOCK_BOOTTIME, &uptime);
  return time(NULL) - uptime.tv_sec +
         (int64_t)process_stat(pid, STAT_STARTED) / sysconf(_SC_CLK_TCK);
}

/* Hydra puts nothing that names the launch in the environment, but its proxy is our ancestor. */
static uint64_t hydra_launch(launch *found) {
  if (!getenv("MPI_LOCALRANKID")) return 0;
  for (int pid = getppid(); pid > 1; pid = (int)process_stat(pid, STAT_PARENT)) {
    char path[40], words[4096];
    snprintf(path, sizeof path, "/proc/%d/cmdline", pid);
    unsigned length = read_small_file(path, words, sizeof words);
    const char *port = option_value(words, length, "--control-port");
    if (!port) port = option_value(words, length, "--upstream-port"); /* Intel MPI's name */
    if (!port) continue;
    const char *proxy = option_value(words, length, "--proxy-id");
    long number = proxy ? strtol(proxy, NULL, 10) : 0;
    if (number > 0) snprintf(found->node, sizeof found->node, "%.200s.%ld", found->host, number);
    found->launcher = hash_process(found, pid);
    found->started = found->has_token ? 0 : wall_start(pid);
    return hash_text(hash_text(0, port), option_value(words, length, "--pgid"));
  }
  return 0;
}

static uint64_t slurm_launch(uint64_t hash) {
  return hash_variables(hash, NAMES("SLURM_JOB_ID", "SLURM_STEP_ID", "SLURM_RESTART_COUNT",
                                    "SLURM_STEP_LAUNCHER_PORT"));
}

static uint64_t pmix_launch(launch *found) {
  const char *name = getenv("PMIX_NAMESPACE");
  if (!name) return 0;
  if (strncmp(name, "slurm.", 6) == 0) return slurm_launch(hash_text(0, name));
  found->launcher = hash_variables(0, NAMES("PMIX_SERVER_URI2", "PMIX_SERVER_TMPDIR"));
  /* Open MPI 4's namespace has only 16 bits that vary; its transport key is random. */
  return hash_variables(hash_text(0, name), NAMES("OMPI_MCA_orte_precondition_transports"));
}

static uint64_t launch_hash(launch *found) {
  if (found->size == 1) return hash_process(found, getpid());
  uint64_t hash = hydra_launch(found);
  if (!hash) hash = pmix_launch(found);
  if (!hash) hash = hash_variables(0, NAMES("PALS_APID", "FLUX_JOB_ID"));
  if (!hash && getenv("SLURM_STEP_ID")) hash = slurm_launch(0);
  if (hash) return hash;
  if (found->rank == RANK_UNKNOWN) return hash_process(found, getpid());
  /* An unknown launcher. Without a token, only the ranks of one node can find each other. */
  found->launcher = hash_process(found, getppid());
  return found->has_token ? 0 : found->launcher;
}

static void make_file_name(char *name) {
  for (; *name; name++) {
    if (!isalnum((unsigned char)*name) && *name != '-' && *name != '.') *name = '_';
  }
}

static launch this_launch;

static void look_around(void) {
  launch *found = &this_launch;
  const char *token = getenv(TOKEN_VARIABLE);
  found->has_token = token && *token;
  gethostname(found->host, sizeof found->host - 1);
  snprintf(found->node, sizeof found->node, "%.200s", found->host);
  found->rank = first_number(
      NAMES("OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK", "PALS_RANKID"),
      getenv("SLURM_STEP_ID") ? first_number(NAMES("SLURM_PROCID"), RANK_UNKNOWN) : RANK_UNKNOWN);
  found->size = first_number(NAMES("OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"), 0);
  found->local_rank =
      first_number(NAMES("OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "SLURM_LOCALID"), 0);
  snprintf(found->id, sizeof found->id, "%.64s%s%010" PRIx64, found->has_token ? token : "",
           found->has_token ? "-" : "", launch_hash(found) >> 24);
  make_file_name(found->id);
  make_file_name(found->node);
}

const launch *launch_find(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, look_around);
  return &this_launch;
}
