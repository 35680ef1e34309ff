/* Where each rank is now, or was when it died, and what that says about the job. Nothing here
 * prints. Ranks are world ranks. Strings are the user's bytes, and live as long as the status. */
#ifndef MPITAP_CLI_ANALYSE_STATUS_STATUS_H
#define MPITAP_CLI_ANALYSE_STATUS_STATUS_H

#include "cli/read/components.h"
#include "cli/read/samples.h"
#include "cli/support/hash_table.h"
#include "cli/support/rank_list.h"

enum { TAG_NONE = -2 };

/* Whom a call or a request is about. For a collective, `peer` is the root. */
typedef struct envelope {
  int peer;                 /* or RANK_NONE, RANK_ANY, RANK_UNKNOWN */
  int tag;                  /* or TAG_NONE, TAG_ANY */
  const char *communicator; /* its name, or else its size; NULL if there is none */
  uint64_t identity;        /* of the communicator; 0 if it is not known */
} envelope;

/* A part of an open call, or a pending request, that needs another rank in order to end. */
typedef struct operation_status {
  const char *function;    /* the open call, or the call that started the request; or NULL */
  const code_place *place; /* NULL with `function` */
  envelope with;
  uint64_t sequence;  /* of a collective: how many came before it on the communicator */
  uint32_t waiter;    /* the thread that is blocked on it, or NO_ID */
  uint8_t kind;       /* a request_kind */
  uint8_t collective; /* a collective_operation */
  bool is_request;
  bool matched; /* the peer has posted what may be its other half */
} operation_status;

typedef enum activity { OUTSIDE_MPI, IN_CALL, POLLING } activity;

typedef struct thread_status {
  uint32_t number;
  activity doing;
  double seconds;          /* for which it has been doing that */
  double beating_seconds;  /* the part of those up to the last heartbeat, so while it could run */
  const char *function;    /* outside MPI: the last call, or NULL if there was none */
  const code_place *place; /* NULL with `function` */
  function_kind kind;
  bool may_work;                 /* between its polls */
  envelope with;                 /* for MPI_Sendrecv, the send */
  int receive_peer, receive_tag; /* its receive; else RANK_NONE and TAG_NONE */
  const char *region;            /* the open regions, as "step/halo"; or NULL */
  /* Only of a sampled main thread that is outside MPI. `routine` is NULL without a sample. */
  sampled_place sampled;
  bool is_sampled, blocked;
  bool sample_is_current; /* it has computed, and made no MPI call, since that sample */
} thread_status;

/* Messages to and from one peer so far, modulo 2^32. */
typedef struct peer_traffic {
  int rank;
  uint32_t sent, received;
} peer_traffic;

typedef struct rank_status {
  int rank;
  const char *host;
  rank_state state;
  bool state_certain;
  bool exited; /* by exit() or STOP, without MPI_Finalize */
  int abort_code;
  bool buffered, recording_off, many_threads;
  bool partial;                  /* it lost records, so its call or its requests may be missing */
  bool counts_exact;             /* `traffic` has every message */
  bool beating;                  /* it is running, and its heartbeat is not overdue */
  double known_at;               /* the moment that all this describes, in seconds since 1970 */
  double data_age;               /* seconds since then */
  double idle_seconds;           /* since a call other than a failed poll began or ended */
  VECTOR(thread_status) threads; /* at least one; the one that started MPI comes first */
  VECTOR(operation_status) operations; /* by peer */
  VECTOR(peer_traffic) traffic;        /* by rank */
} rank_status;

/* A rank's part in a communicator. */
typedef struct membership {
  uint64_t identity, collectives;
  int rank;
  int size;   /* of both groups */
  bool inter; /* it is an intercommunicator */
} membership;

/* Threads in the same place. */
typedef struct place_group {
  rank_list ranks;
  size_t count;                /* of ranks */
  const rank_status *rank;     /* the first of them, */
  const thread_status *thread; /* and its thread */
  double least_seconds, most_seconds;
  const char *who;    /* "ranks 0-510", "rank 3, thread 2" */
  const char *text;   /* "MPI_Allreduce at solver.f90:88 (solve) for 14 min" */
  const char *detail; /* peer, tag, communicator, regions and requests, a line each; or "" */
} place_group;

typedef struct diagnosis {
  const char *kind; /* deadlock, cycle, mismatch, ended_peer, not_reached, left_behind, holdup */
  bool certain;     /* or only likely */
  rank_list ranks;  /* those to look at first */
  const char *text; /* a sentence or two, which say how sure it is */
} diagnosis;

typedef struct mismatched_rank {
  int rank;
  const char *function;
  int root; /* or RANK_NONE */
} mismatched_rank;

typedef struct node_status {
  const char *host;
  rank_list ranks;
  bool running, buffered; /* some rank is */
  double data_age;        /* of the oldest running rank; if there is none, of the newest */
} node_status;

typedef struct job_status {
  run *source;
  const struct component_map *component_map;
  int world_size;
  size_t in_state[RANK_DIED + 1];       /* how many ranks */
  rank_list missing;                    /* ranks with no record */
  VECTOR(rank_status) ranks;            /* by rank */
  VECTOR(const rank_status *) selected; /* those that the options ask for */
  VECTOR(membership) memberships;
  VECTOR(node_status) nodes;   /* oldest data first */
  VECTOR(place_group) groups;  /* largest first, so that the odd one out comes last */
  VECTOR(diagnosis) diagnoses; /* gravest first */
  VECTOR(int) deadlock;        /* a cycle, with all who could end a wildcard in it */
  VECTOR(mismatched_rank) mismatched;
  VECTOR(const char *) warnings;
  hash_table *texts;
  struct component_map *own_component_map; /* NULL if the options gave one */
} job_status;

typedef struct status_options {
  /* The job is being killed, so show it as it was a moment ago: a rank that has only just died
   * counts as running. */
  bool before_signal;
  const rank_list *only; /* if set, `groups` has each thread of these ranks, and no others */
  const struct component_map
      *component_map; /* if set, it names the components, and must outlive the status */
} status_options;

/* Reads the run and diagnoses it. `options` may be NULL. The run must outlive the status. NULL,
 * with a message, if no rank can be read. */
job_status *status_build(run *source, const status_options *options);
void status_destroy(job_status *job);

/* NULL if that rank has no record. */
const rank_status *status_rank(const job_status *job, int rank);

/* Takes `text`, and gives a copy that lives as long as the status. */
const char *status_keep(job_status *job, char *text);

/* Seconds since a call other than a failed poll began or ended; 0 while recording is off. */
double process_idle_seconds(const process_view *process);

/* ---- The steps of status_build ---- */

rank_status *status_add_process(job_status *job, const process_view *process);
void status_group(job_status *job, const rank_list *only);
void status_diagnose(job_status *job);

#endif
