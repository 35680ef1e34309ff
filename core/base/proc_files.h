/* Reads the small files of /proc and /sys. */
#ifndef MPITAP_CORE_BASE_PROC_FILES_H
#define MPITAP_CORE_BASE_PROC_FILES_H

#include <stdint.h>

/* Reads a small file into `text` with a NUL after it. Returns its length, 0 on failure. */
unsigned read_small_file(const char *path, char *text, unsigned size);

/* A numeric field of /proc/PID/stat, counting from 1; 0 on failure. In a PID namespace, /proc may
 * number processes otherwise than getpid does, so ask for this process as OWN_PID. */
enum { OWN_PID = 0, STAT_PARENT = 4, STAT_STARTED = 22 };
uint64_t process_stat(int pid, int field);

/* The inode of this process's PID namespace; 0 on failure. */
uint64_t pid_namespace(void);

#endif
