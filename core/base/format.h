/* The run format, which the recorder and the reader share. docs/run-format.md is its tour, and
 * trace_format.h has the trace's events. Everything is little-endian.
 *
 * A run is a directory with one node file for each node. A node file is a `node_header` and then
 * blocks, each owned by one process. A block holds either records or a piece of one thread's trace.
 * Records are appended and never move; their counters change in place.
 *
 * A record is its fields, then its counters, then perhaps a tail of any length. A release may add
 * kinds of blocks and records, counters, and fields after a record's last field. The RECORD_LAYOUTs
 * of each process say where the parts are, so none of that needs a new FORMAT_VERSION. */
#ifndef MPITAP_CORE_BASE_FORMAT_H
#define MPITAP_CORE_BASE_FORMAT_H

#include <stdint.h>

#include "core/base/counters.h"

#define FORMAT_VERSION 2
#define NODE_MAGIC "mpitap\r\n"
#define BLOCK_MAGIC UINT64_C(0x6b636f6c62706174) /* "tapblock" */
#define RUN_DIRECTORY_PREFIX "mpitap-"
#define NODE_FILE_SUFFIX ".node"
/* `mpitap run` sets this variable. Its runs are then named RUN_DIRECTORY_PREFIX, token, "-", ... */
#define TOKEN_VARIABLE "MPITAP_TOKEN"

#define NO_ID UINT32_MAX

/* Blocks start at multiples of this, and so do their sizes. */
enum { BLOCK_ALIGNMENT = 4096 };

/* Stand-ins for a rank or a tag. RANK_UNKNOWN is a process outside this run's world. */
enum { RANK_NONE = -1, RANK_ANY = -2, RANK_UNKNOWN = -3, TAG_ANY = -1 };

/* ---- Files and blocks ---- */

typedef struct node_header {
  char magic[8]; /* written last: all zero while the file is being made */
  uint32_t version;
  uint32_t processes; /* how many have joined; gives each its number */
  uint64_t claimed;   /* end of the last block claimed, which may lie beyond the end of the file */
  uint64_t launcher;  /* tells this launch from an earlier one with the same id */
  char host[256];
} node_header;

typedef enum block_kind { BLOCK_RECORDS = 1, BLOCK_TRACE = 2 } block_kind;

/* A claimed block that was never written leaves a hole: look for the next BLOCK_MAGIC. */
typedef struct block_header {
  uint64_t magic;
  uint32_t kind;
  uint32_t size;     /* with this header */
  uint32_t process;  /* number within this file */
  uint32_t thread;   /* 0, 1, ... within the process; NO_ID for the process's own records */
  uint32_t sequence; /* 0, 1, ... within (process, thread, kind); file order may differ */
  uint32_t used;     /* whole bytes after this header; written after them */
} block_header;

/* ---- Records ---- */

typedef enum record_type {
  /* In the process's own blocks. RECORD_PROCESS comes first, and then each RECORD_LAYOUT. */
  RECORD_PROCESS = 1,
  RECORD_TEXT,
  RECORD_NOTE,
  RECORD_ANCHOR,
  RECORD_MODULE,
  RECORD_FUNCTION,
  RECORD_NAME,
  RECORD_GROUP,
  RECORD_COMMUNICATOR,
  RECORD_REQUEST,
  RECORD_PRIVATE, /* padding, or the recorder's working data; it may be in any block */
  RECORD_LAYOUT,
  RECORD_SAMPLER,
  RECORD_SAMPLE,
  RECORD_USAGE = 20, /* these three are in course_format.h */
  RECORD_INTERVALS,
  RECORD_STEPS,
  /* In a thread's blocks. RECORD_THREAD comes first. */
  RECORD_THREAD = 32,
  RECORD_SITE,
  RECORD_SIZE,
  RECORD_PEER,
  RECORD_TEAM,
  RECORD_REGION,
  RECORD_TYPES /* at most MOST_RECORD_TYPES */
} record_type;

enum { MOST_RECORD_TYPES = 128, MOST_RECORD_COUNTERS = 32 };

/* An `id` counts from 0 in order of creation, for each type, within the record's process or thread.
 * In a live run a record may name one that was made after the reader looked. */
typedef struct record_header {
  uint32_t type;
  uint32_t size; /* with this header; a multiple of 8 */
} record_header;

/* Where the counters and the tail of one type of record begin. `names` has the type's name, and
 * then that of each counter after a blank. It is null for a number that is no type. */
typedef struct record_layout {
  uint16_t counters_at, tail_at;
  const char *names;
} record_layout;

extern const record_layout record_layouts[RECORD_TYPES]; /* of this release */

/* A record_layout in the file. This record itself never changes. */
typedef struct layout_record {
  record_header header;
  uint16_t type, counters_at, tail_at;
  char names[];
} layout_record;

/* A place in code: 1 + a module's id in the top 16 bits, and below them the address less the
 * module's load bias. Module bits of 0 mean an address in no module; a frame of 0 means none. */
typedef uint64_t code_frame;
#define FRAME_MODULE(frame) ((uint32_t)((frame) >> 48) - 1)
#define FRAME_OFFSET(frame) ((frame) & ((UINT64_C(1) << 48) - 1))

/* What a frame is the address of. */
/* A sampled frame reads like a return address, but need not follow a call. */
typedef enum frame_kind { FRAME_RETURN, FRAME_ENTRY, FRAME_SAMPLED } frame_kind;

/* Three clocks read together. Processes with one `boot_id` and `clock_source` share their ticks. */
typedef struct clock_anchor {
  uint64_t ticks;
  int64_t monotonic_ns; /* gives the tick rate */
  int64_t wall_ns;      /* since 1970; places nodes against each other */
} clock_anchor;

typedef enum clock_source { CLOCK_SOURCE_SYSTEM, CLOCK_SOURCE_COUNTER } clock_source;

typedef enum process_state {
  PROCESS_RUNNING = 1, /* or killed: the pid and the heartbeat tell which */
  PROCESS_FINISHED,    /* MPI_Finalize returned, or a program that never started MPI exited */
  PROCESS_ABORTED,     /* called MPI_Abort with `abort_code` */
  PROCESS_EXITED       /* exit() or STOP without MPI_Finalize */
} process_state;

enum process_flags {
  PROCESS_BUFFERED = 1 << 0, /* the file, heartbeat too, is as old as the last flush */
  PROCESS_TRACED = 1 << 1,
  PROCESS_WITHOUT_MPI = 1 << 2,  /* only timers; its window is its life */
  PROCESS_MANY_THREADS = 1 << 3, /* MPI_THREAD_MULTIPLE */
  PROCESS_SPAWNED = 1 << 4,      /* a child of MPI_Comm_spawn */
  PROCESS_KEEPS_LAST = 1 << 5    /* it writes new trace blocks over its oldest */
};

/* Why a process's record is partial. */
enum process_losses {
  LOST_FILE_SPACE = 1 << 0, /* the file could not grow or be written: `lost_errno` */
  LOST_MEMORY = 1 << 1,     /* an allocation failed */
  LOST_TO_QUOTA = 1 << 2,   /* the tables reached their limit */
  LOST_TRACE_END = 1 << 3,  /* the trace reached MPITAP_TRACE_LIMIT */
  LOST_HEARTBEAT = 1 << 4,  /* no helper thread: neither heartbeat nor timed flush */
};

/* Fields that end in `_at` are ticks, and 0 until the thing has happened. */
typedef struct process_record {
  record_header header;
  int32_t rank, world_size; /* from the launcher until MPI_Init returns; RANK_UNKNOWN, 0 if none */
  int32_t appnum;           /* MPI_APPNUM, or -1 */
  int32_t pid;
  uint64_t pid_started;   /* field 22 of /proc/PID/stat */
  uint64_t pid_namespace; /* inode of /proc/PID/ns/pid */
  char boot_id[40];       /* /proc/sys/kernel/random/boot_id, without the newline */
  uint32_t state, flags, losses;
  int32_t lost_errno, abort_code;
  uint32_t main_thread; /* the thread that started MPI */
  uint32_t clock_source;
  uint32_t cores; /* CPUs that the process may run on */
  double flush_seconds;

  clock_anchor first_anchor;
  /* The heartbeat, each second and at every flush. The newest is latest[beats % 2]. */
  clock_anchor latest[2];
  uint64_t beats;

  /* The window T. Time in FUNCTION_INIT and FUNCTION_FINALIZE calls lies outside it. */
  uint64_t window_opened_at, window_closed_at;
  uint64_t exited_at;
  uint64_t discarded_at; /* mpiP's reset: counters restarted, and the trace before it is void */
  uint64_t trace_stopped_at;

  /* The recording clock is ticks less `off_ticks`, and stands still at `off_at` while that is set.
   * The three `_clock` fields hold its readings, so their differences leave out time spent off. */
  uint64_t off_ticks, off_at;
  code_frame off_by; /* return address of the first call that turned recording off */
  uint64_t window_opened_clock, window_closed_clock;

  /* mpitap_setup_done, with the main thread's MPI ticks in the window up to then. */
  uint64_t setup_done_at, setup_done_clock, setup_mpi_ticks;

  /* The first and last mpitap_model_time. */
  double model_first, model_last;
  uint64_t model_first_at, model_last_at;

  double clock_pair_ticks; /* for the estimate of mpitap's own cost */
  PROCESS_COUNTERS(COUNTER_FIELD)
} process_record;

typedef enum text_key {
  TEXT_PROGRAM = 1, /* the executable's path */
  TEXT_COMMAND,     /* its command line, joined with blanks */
  TEXT_COMPONENT,   /* only if the user named it */
  TEXT_MPI,         /* such as "MPICH 4.0.2" */
  TEXT_VERSION,     /* mpitap's */
  TEXT_SETTING,     /* "trace_limit=20G"; one for each setting */
  TEXT_SKIPPED      /* "MPI_Pack, MPI_Type_size": the functions that were called, but skipped */
} text_key;

/* A later text replaces an earlier one with its key, or for a setting, with its name. Strings in
 * records end with a NUL, and are the user's bytes: not always UTF-8. */
typedef struct text_record {
  record_header header;
  uint32_t key;
  char text[];
} text_record;

/* A warning for the report: a sentence that names no rank, made once however often it applies. */
typedef struct note_record {
  record_header header;
  code_frame frame; /* return address of the call that caused it, or 0 */
  char text[];
} note_record;

/* Anchors between the first and the latest, kept only with a trace. */
typedef struct anchor_record {
  record_header header;
  clock_anchor anchor;
} anchor_record;

typedef struct module_record {
  record_header header;
  uint32_t id;
  uint32_t build_id_size;
  uint8_t build_id[32];
  uint64_t load_bias;
  int64_t file_size, file_modified_ns; /* identify a file that has no build id */
  char path[];                         /* absolute */
} module_record;

typedef enum function_kind {
  FUNCTION_OTHER, /* timed, and nothing more is known */
  FUNCTION_LOCAL, /* counted; neither timed nor traced */
  FUNCTION_INIT,
  FUNCTION_FINALIZE,
  FUNCTION_SEND,
  FUNCTION_RECEIVE,
  FUNCTION_SENDRECV,
  FUNCTION_PROBE,      /* blocks until a message is there */
  FUNCTION_START,      /* starts or prepares a request, and returns at once */
  FUNCTION_WAIT_ALL,   /* MPI_Wait, MPI_Waitall */
  FUNCTION_WAIT_ANY,   /* MPI_Waitany, MPI_Waitsome */
  FUNCTION_POLL,       /* MPI_Test*, MPI_Iprobe, MPI_Improbe */
  FUNCTION_COLLECTIVE, /* blocking; also those that make communicators, windows and files */
  FUNCTION_ONE_SIDED,
  FUNCTION_IO
} function_kind;

typedef enum collective_operation {
  OPERATION_NONE,
  OPERATION_BARRIER,
  OPERATION_BCAST,
  OPERATION_GATHER,
  OPERATION_GATHERV,
  OPERATION_SCATTER,
  OPERATION_SCATTERV,
  OPERATION_ALLGATHER,
  OPERATION_ALLGATHERV,
  OPERATION_ALLTOALL,
  OPERATION_ALLTOALLV,
  OPERATION_ALLTOALLW,
  OPERATION_ALLREDUCE,
  OPERATION_REDUCE,
  OPERATION_REDUCE_SCATTER,
  OPERATION_REDUCE_SCATTER_BLOCK,
  OPERATION_SCAN,
  OPERATION_EXSCAN,
  OPERATION_NEIGHBOR, /* needs only its neighbours */
  OPERATION_CREATE,   /* makes a communicator, a window or a file handle */
  OPERATION_OTHER     /* on a window or a file; it need not synchronise */
} collective_operation;

/* Written when a process first calls the function. This id is the build's own, not a count. */
typedef struct function_record {
  record_header header;
  uint32_t id;
  uint16_t kind, operation;
  char name[];
} function_record;

enum name_flags {
  NAME_UNCONFIRMED = 1 << 0, /* an MPI_Pcontrol name that no -1 has closed: its regions are not
                                regions, and their children and MPI time belong to their parents */
  NAME_THROTTLED = 1 << 1    /* a tiny routine that switched itself off */
};

/* Names a region, a mark or a communicator. Several may have one text, and then mean one thing. */
typedef struct name_record {
  record_header header;
  uint32_t id, flags;
  code_frame routine; /* entry point of an instrumented routine, whose text is empty; or 0 */
  char text[];
} name_record;

/* World ranks first, first + stride, ...; or `count` outsiders if `first` is RANK_UNKNOWN. */
typedef struct rank_run {
  int32_t first, stride, count;
} rank_run;

/* The members of a communicator, in its order. A process stores each membership once. */
typedef struct group_record {
  record_header header;
  uint32_t id, run_count;
  rank_run runs[];
} group_record;

typedef enum communicator_kind {
  COMMUNICATOR_PLAIN,
  COMMUNICATOR_WINDOW,
  COMMUNICATOR_FILE
} communicator_kind;

/* Without a trace, the record of a freed communicator is used again, id and all. */
typedef struct communicator_record {
  record_header header;
  uint32_t id, kind;
  uint64_t handle;              /* this process's C handle; 0 once freed */
  uint64_t identity;            /* the same on all members; 0 if its creation was not seen */
  uint32_t group, remote_group; /* the latter is NO_ID but for an intercommunicator */
  uint32_t name;                /* or NO_ID */
  int32_t own_rank;
  uint64_t collectives; /* entered or started so far, also while recording was off */
} communicator_record;

typedef enum request_kind {
  REQUEST_NONE, /* a spare record, or an inactive persistent request */
  REQUEST_SEND,
  REQUEST_RECEIVE,
  REQUEST_COLLECTIVE,
  REQUEST_OTHER /* file, one-sided, partitioned */
} request_kind;

/* The starts of persistent collectives have sequences from here on, in no order. */
#define PERSISTENT_SEQUENCE (UINT64_C(1) << 32)

/* A pending request. Records are used again: `kind` is written last, and cleared first. */
typedef struct request_record {
  record_header header;
  uint32_t kind;
  uint32_t waiter;       /* 1 + the thread that is in a wait on it; else 0. Polls do not set it */
  uint32_t communicator; /* id, or NO_ID */
  int32_t peer, tag;     /* a world rank; for a collective, its root and its operation */
  uint32_t thread, site; /* where it was started; the site is NO_ID if recording was off */
  uint32_t unused;
  uint64_t sequence; /* of a collective: see TRACE_COLLECTIVE */
} request_record;

enum { MOST_SAMPLE_FRAMES = 64, LATEST_FRAMES = 8 };

/* A process that is sampled has one of these. */
typedef struct sampler_record {
  record_header header;
  uint32_t most_frames; /* of a sample: 1 without stacks */
  uint32_t blocked;     /* the main thread has hardly computed of late, and sleeps */
  /* The frames of the main thread's last samples outside MPI, newest and innermost first. */
  uint64_t latest_at;
  code_frame latest[LATEST_FRAMES];
  SAMPLER_COUNTERS(COUNTER_FIELD)
} sampler_record;

/* The samples outside MPI, from all threads, that have these frames and this open region. The first
 * frame is 1 beyond the interrupted address, so that it reads like the return addresses after it.
 */
typedef struct sample_record {
  record_header header;
  uint16_t thread, region; /* both 0 outside all regions */
  uint32_t samples;        /* void while `cpu_ns` is 0 */
  SAMPLE_COUNTERS(COUNTER_FIELD)
  code_frame frames[];
} sample_record;

/* One thread, or several that lived one after another.
 *
 * To read the open call of a live thread, read `entered_at`, then the rest, then `entered_at`
 * again, and retry if it differs. When it is 0, `site` is the last call and the arguments are void.
 * The open call is already in its site's `calls`, but not in any ticks or in the trace. A call made
 * while recording is off does not show here, or shows with a site of NO_ID. */
typedef struct thread_record {
  record_header header;
  uint64_t entered_at;
  uint64_t left_at; /* end of the last timed call that was not a failed poll */
  /* The arguments as the program gave them; each is valid only if the function has it. `peer` is
   * the destination, source, target or root, as a rank of the communicator: `rank_stand_ins`. */
  uint64_t handle; /* communicator, window or file */
  int32_t peer, tag;
  int32_t receive_peer, receive_tag; /* the second half of a FUNCTION_SENDRECV */
  uint32_t site;                     /* NO_ID before the first call */
  uint32_t exited;                   /* no thread has this record now */
  /* The thread is in a run of failed polls if `polled_at`, the end of the last, is > `left_at`. */
  uint64_t polling_since, polled_at;
  /* This MPI's values of the constants that `peer` and `tag` may hold. */
  struct {
    int32_t any_source, proc_null, root, any_tag;
  } rank_stand_ins;
  uint64_t polling_ticks; /* the part of that run of polls that counts as MPI time */
} thread_record;

typedef enum call_binding { BINDING_C, BINDING_CXX, BINDING_FORTRAN, BINDING_F08 } call_binding;

enum site_flags {
  /* Which of thread_record's arguments a site's function sets. */
  SITE_HAS_HANDLE = 1 << 0,
  SITE_HAS_PEER = 1 << 1,
  SITE_HAS_TAG = 1 << 2,
  SITE_POLLS_AMID_WORK = 1 << 3 /* most of its timed failed polls followed another after a gap */
};

/* The calls of one function from one place. The bytes of a request belong to the call that started
 * it. An MPI:: method that was inlined, or that jumps to C, has BINDING_C here. */
typedef struct site_record {
  record_header header;
  uint32_t id;
  uint16_t function;
  uint8_t binding, flags;
  SITE_COUNTERS(COUNTER_FIELD)
  code_frame frames[]; /* return addresses, innermost first, up to the end of the record */
} site_record;

/* Calls, or for requests messages, of at most 2^(size_class - 1) bytes. Class 0 is 0 bytes. */
typedef struct size_record {
  record_header header;
  uint32_t function, size_class;
  SIZE_COUNTERS(COUNTER_FIELD)
} size_record;

/* Point-to-point traffic with one world rank. `ticks` is the time in blocking calls, waits and
 * runs of polls that it took part in; a wait is shared equally among its requests, but for sends
 * that MPI had finished when they started. */
typedef struct peer_record {
  record_header header;
  int32_t rank;
  uint32_t unused;
  PEER_COUNTERS(COUNTER_FIELD)
} peer_record;

/* Time in collectives, or in waits for them, over communicators with these groups. */
typedef struct team_record {
  record_header header;
  uint32_t group, remote_group;
  TEAM_COUNTERS(COUNTER_FIELD)
} team_record;

/* A node of the thread's timer tree. Id 0 is the root, which has no name, parent or ticks. A parent
 * has a lower id than its children. Times are on the recording clock. */
typedef struct region_record {
  record_header header;
  uint32_t id, parent, name, unused;
  REGION_COUNTERS(COUNTER_FIELD)
} region_record;

#endif
