#include "core/store/node_file.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "core/base/compiler.h"
#include "core/base/own_io.h"

enum {
  EARLIER_RUN = -1,
  MOST_GENERATIONS = 1000,
  /* Launches this far apart are not one, even if the clocks of their nodes disagree somewhat. */
  LAUNCH_SECONDS = 300,
  HEADER_WAIT_MS = 10000,
  HIGH_DESCRIPTOR = 768
};

static bool is_network_file_system(int descriptor) {
  static const uint32_t types[] = {
      0x6969,     /* NFS */
      0x0bd00bd0, /* Lustre */
      0x47504653, /* GPFS */
      0x19830326, /* BeeGFS */
      0xaad7aaea, /* PanFS */
      0x00c36400, /* Ceph */
      0x20030528, /* OrangeFS */
      0x18031977, /* Weka */
      0x65735546, /* FUSE */
      0xff534d42, /* CIFS */
      0xfe534d42, /* SMB2 */
      0x5346414f, /* AFS */
      0x01021997, /* 9P */
  };
  struct statfs system;
  if (fstatfs(descriptor, &system) != 0) return false;
  for (size_t index = 0; index < sizeof types / sizeof *types; index++) {
    if ((uint32_t)system.f_type == types[index]) return true;
  }
  return false;
}

static int make_directories(char *path) {
  if (mkdir(path, 0777) == 0 || errno == EEXIST) return 0;
  char *slash = strrchr(path, '/');
  if (errno != ENOENT || !slash || slash == path) return errno;
  *slash = '\0';
  int error = make_directories(path);
  *slash = '/';
  if (error) return error;
  return mkdir(path, 0777) == 0 || errno == EEXIST ? 0 : errno;
}

/* The first rank leaves its launch time in the run, as a link so that it appears whole. */
static bool launched_at_another_time(const char *directory, int64_t started) {
  char path[PATH_MAX + 16], text[32] = "";
  snprintf(path, sizeof path, "%s/.launched", directory);
  if (readlink(path, text, sizeof text - 1) > 0)
    return llabs(strtoll(text, NULL, 10) - started) > LAUNCH_SECONDS;
  snprintf(text, sizeof text, "%" PRId64, started);
  (void)!symlink(text, path);
  return false;
}

/* Going past the limit on file size would raise SIGXFSZ. */
static int reserve(int descriptor, off_t offset, size_t size) {
  struct rlimit limit;
  if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && (rlim_t)offset + size > limit.rlim_cur) return EFBIG;
  int error;
  do error = posix_fallocate(descriptor, offset, (off_t)size);
  while (error == EINTR);
  return error;
}

static int write_header(int descriptor, const launch *found) {
  size_t page = (size_t)getpagesize();
  node_header header = {.version = FORMAT_VERSION, .claimed = page, .launcher = found->launcher};
  memcpy(header.host, found->host, sizeof header.host);
  int error = reserve(descriptor, 0, page);
  if (error) return error;
  if (pwrite(descriptor, &header, sizeof header, 0) < 0) return errno;
  return pwrite(descriptor, NODE_MAGIC, sizeof header.magic, 0) < 0 ? errno : 0;
}

/* Waits for the rank that is making the file. ENOENT if that rank gave up and removed it. */
static int await_header(int descriptor, const launch *found) {
  for (int waited = 0; waited < 5 * HEADER_WAIT_MS; waited++) {
    node_header header = {0};
    struct stat status;
    if (pread(descriptor, &header, sizeof header, 0) < 0 || fstat(descriptor, &status))
      return errno;
    if (status.st_nlink == 0) return ENOENT;
    if (header.magic[0]) {
      bool ours = memcmp(header.magic, NODE_MAGIC, sizeof header.magic) == 0 &&
                  header.version == FORMAT_VERSION && header.launcher == found->launcher;
      return ours ? 0 : EARLIER_RUN;
    }
    usleep(200);
  }
  return EARLIER_RUN;
}

/* A program that has closed its descriptors must not find our file in their place, nor we its file
 * in ours. So the descriptor moves far above the numbers that open() gives first. */
static int open_out_of_the_way(const char *path, int flags) {
  int low = open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW | flags, 0666), high = -1;
  if (low < 0) return low;
  for (int least = HIGH_DESCRIPTOR; high < 0 && least > STDERR_FILENO; least /= 2)
    high = fcntl(low, F_DUPFD_CLOEXEC, least);
  close(low);
  return high;
}

/* Adds to the header's two counts, and gives what they were. Without a shared mapping, the ranks
 * take turns by a lock on the file. */
static int advance_header(node_file *file, uint32_t processes, uint64_t bytes,
                          node_header *before) {
  if (file->header) {
    before->processes = __atomic_fetch_add(&file->header->processes, processes, __ATOMIC_RELAXED);
    before->claimed = __atomic_fetch_add(&file->header->claimed, bytes, __ATOMIC_RELAXED);
    return 0;
  }
  while (flock(file->descriptor, LOCK_EX) != 0) {
    if (errno != EINTR) return errno;
  }
  int error = pread(file->descriptor, before, sizeof *before, 0) < 0 ? errno : 0;
  node_header after = {.processes = before->processes + processes,
                       .claimed = before->claimed + bytes};
  const size_t from = offsetof(node_header, processes), to = offsetof(node_header, launcher);
  if (!error) error = node_file_write(file, (char *)&after + from, to - from, (off_t)from);
  flock(file->descriptor, LOCK_UN);
  return error;
}

static int take_number(node_file *file, int descriptor) {
  struct stat status;
  if (fstat(descriptor, &status) != 0) return errno;
  void *header = mmap(NULL, sizeof(node_header), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  if (header == MAP_FAILED && errno == ENOMEM) return errno;
  file->header = header == MAP_FAILED ? NULL : header;
  file->descriptor = descriptor;
  file->device = status.st_dev;
  file->inode = status.st_ino;
  file->on_network = is_network_file_system(descriptor);
  node_header before = {0};
  int error = advance_header(file, 1, 0, &before);
  file->process = before.processes;
  file->is_open = !error;
  return error;
}

/* A run has each rank once, so a rank that finds its own link there is of a later launch. */
static bool rank_is_taken(const char *directory, int rank) {
  char path[PATH_MAX + 32];
  snprintf(path, sizeof path, "%s/.rank-%d", directory, rank);
  return symlink("taken", path) != 0 && errno == EEXIST;
}

static int join(node_file *file, const launch *found) {
  char *path = file->path;
  int error = make_directories(file->directory);
  if (error) return error;
  if (found->started && launched_at_another_time(file->directory, found->started))
    return EARLIER_RUN;
  snprintf(path, sizeof file->path, "%s/%s" NODE_FILE_SUFFIX, file->directory, found->node);
  int descriptor = open_out_of_the_way(path, O_CREAT | O_EXCL);
  bool made = descriptor >= 0;
  if (!made && errno == EEXIST) descriptor = open_out_of_the_way(path, 0);
  if (descriptor < 0) return errno;
  error = made ? write_header(descriptor, found) : await_header(descriptor, found);
  if (error && made) unlink(path);
  if (!error && found->id_is_vague && rank_is_taken(file->directory, found->rank))
    error = EARLIER_RUN;
  if (!error) error = take_number(file, descriptor);
  if (error) close(descriptor);
  return error;
}

int node_file_open(node_file *file, const char *output, const launch *found) {
  char base[PATH_MAX] = "";
  if (output[0] != '/' && !getcwd(base, sizeof base)) return errno;
  if (strcmp(output, ".") == 0) output = "";
  int generation = 1, error = EARLIER_RUN;
  for (int attempt = 0; attempt < MOST_GENERATIONS && (error == EARLIER_RUN || error == ENOENT);
       attempt++) {
    char suffix[16] = "";
    if (generation > 1) snprintf(suffix, sizeof suffix, ".%d", generation);
    if (snprintf(file->directory, sizeof file->directory, "%s%s%s/" RUN_DIRECTORY_PREFIX "%s%s",
                 base, *base && *output ? "/" : "", output, found->id, suffix) >= PATH_MAX)
      return ENAMETOOLONG;
    error = join(file, found);
    generation += error == EARLIER_RUN;
  }
  return error == EARLIER_RUN ? EEXIST : error;
}

static bool is_same_file(const node_file *file, int descriptor, struct stat *status) {
  return fstat(descriptor, status) == 0 && status->st_dev == file->device &&
         status->st_ino == file->inode;
}

int node_file_check(node_file *file) {
  struct stat status;
  int old = PEEK(file->descriptor);
  if (is_same_file(file, old, &status)) return status.st_nlink == 0 ? ENOENT : 0;
  int again = open_out_of_the_way(file->path, 0);
  if (again < 0) return errno;
  bool found = is_same_file(file, again, &status);
  if (!found || !__sync_bool_compare_and_swap(&file->descriptor, old, again)) close(again);
  return found ? 0 : ENOENT;
}

int node_file_claim(node_file *file, size_t size, off_t *offset) {
  node_header before = {0};
  int error = node_file_check(file);
  if (!error) error = advance_header(file, 0, size, &before);
  *offset = (off_t)before.claimed;
  return error ? error : reserve(file->descriptor, *offset, size);
}

int node_file_write(node_file *file, const void *bytes, size_t size, off_t offset) {
  for (size_t done = 0; done < size;) {
    ssize_t count = own_pwrite(PEEK(file->descriptor), (const char *)bytes + done, size - done,
                               offset + (off_t)done);
    /* The program may close the descriptor while the helper thread is flushing. */
    int error = count >= 0 || errno == EINTR ? 0 : errno == EBADF ? node_file_check(file) : errno;
    if (error) return error;
    if (count > 0) done += (size_t)count;
  }
  return 0;
}

void node_file_seal(node_file *file, const launch *found) {
  uint64_t nobody = ~found->launcher;
  if (file->header) {
    POKE(file->header->launcher, nobody);
  } else if (node_file_check(file) == 0) {
    node_file_write(file, &nobody, sizeof nobody, offsetof(node_header, launcher));
  }
}
