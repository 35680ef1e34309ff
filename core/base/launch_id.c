#include "core/base/launch_id.h"

#include <ctype.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "core/base/format.h"
#include "core/base/map.h"
#include "core/base/proc_files.h"

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

static pthread_once_t looked = PTHREAD_ONCE_INIT;

static void look_again(void) { looked = (pthread_once_t)PTHREAD_ONCE_INIT; }

static int parent_of(int pid) { return (int)process_stat(pid, STAT_PARENT); }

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

/* The id of a process that is a launch by itself. */
static uint64_t lone_process(const launch *found) {
  pthread_atfork(NULL, NULL, look_again);
  return hash_add(hash_add(hash_process(found, OWN_PID), (uint64_t)getpid()), pid_namespace());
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

/* MPICH's Hydra puts nothing that names the launch in the environment, but its proxy is our
 * ancestor. */
static uint64_t hydra_launch(launch *found) {
  if (!getenv("MPI_LOCALRANKID")) return 0;
  for (int pid = parent_of(OWN_PID); pid > 0; pid = parent_of(pid)) {
    char path[40], words[4096];
    snprintf(path, sizeof path, "/proc/%d/cmdline", pid);
    unsigned length = read_small_file(path, words, sizeof words);
    const char *port = option_value(words, length, "--control-port");
    if (!port) continue;
    const char *proxy = option_value(words, length, "--proxy-id");
    long number = proxy ? strtol(proxy, NULL, 10) : 0;
    if (number > 0) snprintf(found->node, sizeof found->node, "%.200s.%ld", found->host, number);
    found->launcher = hash_process(found, pid);
    found->started = found->has_token ? 0 : wall_start(pid);
    return hash_text(hash_text(0, port), option_value(words, length, "--pgid"));
  }
  /* Intel MPI's proxy has no such option, but gives each launch a name. */
  return getenv("I_MPI_HYDRA_UUID")
             ? hash_variables(0, NAMES("I_MPI_HYDRA_UUID", "HYDRA_BSTRAP_PGID"))
             : 0;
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

/* The process at the other end of the launcher's socket. Linux 6.9 and later tell one from another,
 * also across PID namespaces. Nothing is sent or read. */
static uint64_t pmi_server(void) {
  const int peer_pidfd = 77; /* SO_PEERPIDFD, which older headers lack */
  int peer;
  struct stat status = {0};
  if (getsockopt(first_number(NAMES("PMI_FD"), -1), SOL_SOCKET, peer_pidfd, &peer,
                 &(socklen_t){sizeof peer}) != 0)
    return 0;
  fstat(peer, &status);
  close(peer);
  return status.st_ino;
}

/* A PID namespace hides the launcher. What is left is much the same for another launch, so the run
 * directory has to tell them apart. */
static uint64_t hidden_launch(launch *found) {
  const char *proxy = getenv("MPIR_CVAR_CH3_INTERFACE_HOSTNAME");
  if (proxy && strcmp(proxy, found->host) != 0)
    snprintf(found->node, sizeof found->node, "%.150s.%.64s", found->host, proxy);
  found->id_is_vague = true;
  found->launcher = hash_variables(pmi_server(), NAMES("PMI_PORT"));
  found->started = found->has_token ? 0 : wall_start(OWN_PID);
  return hash_variables(hash_add(0, (uint64_t)found->size),
                        NAMES("SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID"));
}

static uint64_t launch_hash(launch *found) {
  if (found->size == 1) return lone_process(found);
  uint64_t hash = hydra_launch(found);
  if (!hash) hash = pmix_launch(found);
  if (!hash) hash = hash_variables(0, NAMES("PALS_APID", "FLUX_JOB_ID", "FLUX_JOB_ID_PATH"));
  if (!hash && getenv("SLURM_STEP_ID")) hash = slurm_launch(0);
  if (hash) return hash;
  if (found->rank == RANK_UNKNOWN) return lone_process(found);
  if (getenv("MPI_LOCALRANKID") || parent_of(OWN_PID) <= 1) return hidden_launch(found);
  /* An unknown launcher. Without a token, only the ranks of one node can find each other. */
  found->launcher = hash_process(found, parent_of(OWN_PID));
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
      NAMES("OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK", "PALS_RANKID", "FLUX_TASK_RANK"),
      getenv("SLURM_STEP_ID") ? first_number(NAMES("SLURM_PROCID"), RANK_UNKNOWN) : RANK_UNKNOWN);
  /* PALS gives no size, and that of a Slurm step around it is not the job's. */
  found->size =
      first_number(NAMES("OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "FLUX_JOB_SIZE"),
                   getenv("PALS_RANKID") ? 0 : first_number(NAMES("SLURM_STEP_NUM_TASKS"), 0));
  found->local_rank =
      first_number(NAMES("OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "PALS_LOCAL_RANKID",
                         "FLUX_TASK_LOCAL_ID", "SLURM_LOCALID"),
                   0);
  snprintf(found->id, sizeof found->id, "%.64s%s%010" PRIx64, found->has_token ? token : "",
           found->has_token ? "-" : "", launch_hash(found) >> 24);
  make_file_name(found->id);
  make_file_name(found->node);
}

const launch *launch_find(void) {
  pthread_once(&looked, look_around);
  return &this_launch;
}
