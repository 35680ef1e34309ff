/* What a process can learn about its launch from its surroundings, without sending a message. */
#ifndef MPITAP_CORE_BASE_LAUNCH_ID_H
#define MPITAP_CORE_BASE_LAUNCH_ID_H

#include <stdbool.h>
#include <stdint.h>

typedef struct launch {
  char id[96]; /* the same on all ranks; it names the run */
  char host[256];
  char node[224]; /* names the node file */
  /* Ids made from a port come round again. These two tell such launches apart; either may be 0. */
  uint64_t launcher; /* the same for the ranks of this node */
  int64_t started;   /* wall seconds: much the same on all nodes */
  int rank, size;    /* RANK_UNKNOWN and 0 if the launcher does not say */
  int local_rank;    /* 0 if it does not say */
  bool id_is_vague;  /* other launches of this size may have it too */
  bool has_token;    /* started by `mpitap run` */
} launch;

/* Looks once; call it before MPI_Init, which may add to the environment. */
const launch *launch_find(void);

#endif
