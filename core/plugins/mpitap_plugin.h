/* mpitap's plugins: code that runs around each MPI call, in every binding, and data that travels
 * with each point-to-point message. Build one with `mpicc -shared -fPIC`.
 *
 * Callbacks run on the thread that makes the call, on several at once if the program does so. They
 * may call MPI: such calls fire no hook, are not counted and carry nothing. They must return, or
 * end the job.
 *
 * mpitap owns both structs. They grow only at the end, and a member that a plugin does not know
 * stays zero, so a plugin that is built keeps working. */
#ifndef MPITAP_PLUGIN_H
#define MPITAP_PLUGIN_H

#include <mpi.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { MPITAP_PIGGYBACK_MAX = 64 };

/* In place of a world rank. */
enum {
  MPITAP_NO_PEER = -1,     /* the call has none, or it is MPI_PROC_NULL */
  MPITAP_ANY_PEER = -2,    /* MPI_ANY_SOURCE, until the message is there */
  MPITAP_UNKNOWN_PEER = -3 /* such as a process outside MPI_COMM_WORLD */
};

/* In place of a tag. */
enum { MPITAP_ANY_TAG = -1, MPITAP_NO_TAG = -2 };

typedef enum mpitap_kind {
  MPITAP_OTHER,
  MPITAP_LOCAL, /* such as MPI_Comm_rank; never timed */
  MPITAP_SEND,
  MPITAP_RECEIVE,
  MPITAP_SENDRECV,
  MPITAP_PROBE,
  MPITAP_COMPLETION, /* MPI_Wait, MPI_Test and their kin */
  MPITAP_COLLECTIVE, /* also a call that makes a communicator, a window or a file */
  MPITAP_ONE_SIDED,
  MPITAP_FILE,
  MPITAP_PCONTROL
} mpitap_kind;

typedef union mpitap_value {
  void *pointer;
  int64_t integer;
  double real;
} mpitap_value;

/* Valid until the callback returns; its strings are valid for good. */
typedef struct mpitap_call {
  size_t size;          /* of this struct, in the mpitap that is running */
  const char *function; /* its C name */
  const char *binding;  /* "c", "cxx", "fortran" or "f08" */
  const char *region;   /* the innermost timer or MPI_Pcontrol region; "" outside all */
  const void *caller;   /* the return address in the program */
  mpitap_value *value;  /* this plugin's own, zero in `before` and kept for `after`; else null */
  const void *data; /* in `pack` and `unpack`: the message if its datatype is basic; else null */

  /* A receive has the size of its buffer in `before`, and of its message once that has arrived. */
  uint64_t bytes; /* of the message; of a collective, the larger of the next two */
  uint64_t bytes_sent, bytes_received;
  double seconds; /* in `after`: the time within MPI */

  int kind;   /* an mpitap_kind */
  int starts; /* 1 if the call only starts or prepares a request */
  int rank;   /* this process's world rank; MPITAP_UNKNOWN_PEER may stand for it before MPI_Init */
  int error;  /* in `after`: what the call returned */
  int peer;   /* a world rank: the destination, the source, the target or the root */
  int tag;
  int source, source_tag; /* of what is received; only a send-receive has others in peer and tag */
  int level;              /* of MPI_Pcontrol */
  int recording;          /* 0 while recording is off, when the report leaves the call out */

  MPI_Comm comm; /* a C handle, or MPI_COMM_NULL */
  MPI_Op op;     /* of a collective, or MPI_OP_NULL */
} mpitap_call;

/* All zero at first, but for `size` and `name`. Set what is needed. */
typedef struct mpitap_plugin {
  size_t size;      /* of this struct, in the mpitap that is running */
  const char *name; /* in messages, and when ranks compare their plugins */

  /* Of several plugins, the first has the first `before` and the last `after`. */
  void (*before)(const mpitap_call *call);
  void (*after)(const mpitap_call *call);

  /* Once, within MPI_Finalize after its `before`, while MPI can still be used. */
  void (*finalize)(void);

  /* The only functions to run `before` and `after` for, as names or shell patterns ("MPI_File_*"),
   * with a null at the end. Null for all. It is read as soon as the plugin has been set up. */
  const char *const *functions;

  /* `pack` writes this many bytes for each point-to-point message that is sent, and `unpack` reads
   * them when its receive completes. They are aligned for an int64_t or a double. Every rank must
   * have the plugin, or MPI_Init ends the job. */
  size_t piggyback_size;
  void (*pack)(const mpitap_call *call, void *out);
  void (*unpack)(const mpitap_call *call, const void *in);

  /* Set it if `before` waits for the same plugin on other ranks. Then too every rank must have the
   * plugin, and the time in `before` counts as the call's. */
  int communicates;
} mpitap_plugin;

/* A plugin defines this, and returns 0 on success. It usually runs before MPI_Init, and once more
 * in a process of `mpitap run` that checks the plugin, so it should do little but fill `plugin`. */
__attribute__((visibility("default"))) int mpitap_plugin_init(mpitap_plugin *plugin);

/* For a program that is linked with libmpitap. The first adds a plugin of the program's own, and
 * the second one by path or shipped name. Each returns 0, or says why not and returns 1. Adding a
 * plugin again does nothing. One that piggybacks or communicates must be added before MPI_Init. */
int mpitap_plugin_register(const char *name, int (*init)(mpitap_plugin *plugin));
int mpitap_plugin_load(const char *path_or_name);

#if defined(MPI_ABI_VERSION)
#define MPITAP_MPI_FAMILY "the standard ABI"
#elif defined(OPEN_MPI)
#define MPITAP_MPI_FAMILY "Open MPI"
#else
#define MPITAP_MPI_FAMILY "MPICH"
#endif

/* Lets mpitap refuse a plugin that was built for another MPI, whose handles differ. */
#ifndef MPITAP_LIBRARY
__attribute__((weak, visibility("default"))) char mpitap_plugin_mpi[] = MPITAP_MPI_FAMILY;
#endif

#ifdef __cplusplus
}
#endif

#endif
