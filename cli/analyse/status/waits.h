/* Works out what each blocked rank needs of the others.
 *
 * Ranks are read at different moments, and a record does not show messages on their way. So a wait
 * counts only once it has lasted, and is certain only if the sender's and the receiver's counts
 * leave no message that could end it. */
#ifndef MPITAP_CLI_ANALYSE_STATUS_WAITS_H
#define MPITAP_CLI_ANALYSE_STATUS_WAITS_H

#include "cli/analyse/status/graph.h"
#include "cli/analyse/status/status.h"

/* A rank that is blocked on a collective. */
typedef struct attendee {
  const rank_status *rank;
  const thread_status *thread;
  const operation_status *operation;
} attendee;

/* The nth collective of one communicator. */
typedef struct meeting {
  VECTOR(attendee) attendees; /* by rank */
  const membership *members;  /* those that are known; the absent come first */
  size_t member_count, absent_count;
  uint32_t all_absent, any_absent; /* nodes of the graph; 0 until a wait needs them */
  int root;                        /* the first that an attendee named */
  bool root_absent;
} meeting;

typedef struct waits {
  const job_status *job;
  wait_graph graph; /* node n is job->ranks.items[n]; the sets of ranks follow those */
  VECTOR(meeting) meetings;
  size_t set_members; /* in the sets of all meetings */
} waits;

waits waits_find(job_status *job);
void waits_free(waits *found);

/* The first thread of a rank that is in a call or polls, or NULL. */
const thread_status *blocked_thread(const rank_status *rank);

/* The call has lasted so long that the rank's record cannot have been read in mid-change. */
bool has_settled(const rank_status *rank, const thread_status *thread);

/* It has lasted, while the rank could run, for longer than a message is commonly under way. */
bool has_lasted(const rank_status *rank, const thread_status *thread);

/* The rank has ended, and its record shows where. */
bool is_final(const rank_status *rank);

/* No rank can leave this collective before all have entered it. */
bool needs_everyone(collective_operation operation);

#endif
