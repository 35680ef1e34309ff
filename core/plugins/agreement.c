/* The ranks form a tree. Each writes piggyback/RANK, and compares it with its parent's and its
 * children's. A rank with children writes RANK.agreed when all below it have, and 0.agreed lets
 * everyone go on. So the files that a rank reads do not grow with the job. */
#include "core/plugins/agreement.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "core/base/config.h"
#include "core/base/proc_files.h"
#include "core/mpi/account/aborts.h"
#include "core/mpi/tables/world.h"
#include "core/plugins/registry.h"

enum { CHILDREN = 32, TERMS_SIZE = MOST_PLUGINS * 128, LONGEST_NAP_US = 100000 };

typedef struct agreement {
  int rank, size;
  const char *terms;
  char directory[PATH_MAX];
  double began, patience;
} agreement;

static double seconds_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

const char *plugins_needing_all_ranks(void) {
  static char terms[TERMS_SIZE];
  int length = 0;
  for (const mpitap_plugin *plugin = plugins; plugin < plugins + plugin_count; plugin++) {
    if (!plugin->piggyback_size && !plugin->communicates) continue;
    length += sprintf(terms + length, "%s%.100s", length ? ", " : "", plugin->name);
    if (plugin->piggyback_size)
      length += sprintf(terms + length, " (%zu bytes)", plugin->piggyback_size);
  }
  return terms;
}

/* A file appears whole, by a rename. */
static void publish(const agreement *ours, const char *suffix) {
  char draft[PATH_MAX + 32], path[PATH_MAX + 32];
  snprintf(draft, sizeof draft, "%s/.%d", ours->directory, ours->rank);
  snprintf(path, sizeof path, "%s/%d%s", ours->directory, ours->rank, suffix);
  mkdir(ours->directory, 0777);
  ssize_t length = (ssize_t)strlen(ours->terms);
  int file = open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (file < 0 || write(file, ours->terms, (size_t)length) != length || close(file) != 0 ||
      rename(draft, path) != 0)
    mpi_stop_job("the ranks cannot agree on %s: cannot write %s (%s)", ours->terms, path,
                 strerror(errno));
}

/* False if the file is not there `rounds` times the patience after the agreement began. */
static bool await(const agreement *ours, int rank, const char *suffix, int rounds,
                  char terms[TERMS_SIZE]) {
  char path[PATH_MAX + 32];
  snprintf(path, sizeof path, "%s/%d%s", ours->directory, rank, suffix);
  for (useconds_t nap = 200;; nap += nap < LONGEST_NAP_US ? nap / 4 : 0) {
    bool late = seconds_now() - ours->began > rounds * ours->patience;
    if (read_small_file(path, terms, TERMS_SIZE)) return true;
    if (late) return false;
    int found; /* MPI may have to finish what other ranks are waiting for */
    if (world_is_up())
      PMPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
    usleep(nap);
    /* NFS remembers that a name was missing until the directory is opened again. */
    int directory = open(ours->directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (directory >= 0) close(directory);
  }
}

static void compare_with(const agreement *ours, int rank) {
  char theirs[TERMS_SIZE];
  if (!await(ours, rank, "", 1, theirs))
    mpi_stop_job(
        "rank %d has the plugin %s, which every rank must have, but rank %d did not confirm it "
        "within %g s; give all programs of the job the same plugins and one shared MPITAP_OUTPUT, "
        "or raise MPITAP_PIGGYBACK_WAIT",
        ours->rank, ours->terms, rank, ours->patience);
  if (strcmp(theirs, ours->terms) != 0)
    mpi_stop_job(
        "the ranks disagree on piggybacking: rank %d has %s, but rank %d has %s; give all "
        "programs of the job the same plugins, in the same order",
        ours->rank, ours->terms, rank, theirs);
}

/* This waits longer, so that the rank that can name the cause is the one to end the job. */
static void await_agreed(const agreement *ours, int rank) {
  char theirs[TERMS_SIZE];
  if (!await(ours, rank, ".agreed", 3, theirs))
    mpi_stop_job("every rank must have the plugin %s, but not all confirmed it in %s", ours->terms,
                 ours->directory);
}

static bool has_children(const agreement *ours, int64_t rank) {
  return rank * CHILDREN + 1 < ours->size;
}

static void agree(agreement *ours) {
  if (!store_directory())
    mpi_stop_job(
        "the ranks cannot agree on %s without a run directory; set MPITAP_OUTPUT to a writable "
        "directory that all ranks share",
        ours->terms);
  snprintf(ours->directory, sizeof ours->directory, "%s/piggyback", store_directory());
  publish(ours, "");
  if (ours->rank > 0) compare_with(ours, (ours->rank - 1) / CHILDREN);
  if (has_children(ours, ours->rank)) {
    int first = ours->rank * CHILDREN + 1;
    int end = ours->size - first < CHILDREN ? ours->size : first + CHILDREN;
    for (int child = first; child < end; child++) compare_with(ours, child);
    for (int child = first; child < end && has_children(ours, child); child++)
      await_agreed(ours, child);
    publish(ours, ".agreed");
  }
  await_agreed(ours, 0);
}

void plugins_agree(int rank, int size) {
  agreement ours = {.rank = rank,
                    .size = size,
                    .terms = plugins_needing_all_ranks(),
                    .began = seconds_now(),
                    .patience = config_number(SETTING_PIGGYBACK_WAIT)};
  if (*ours.terms && size > 1) agree(&ours);
}
