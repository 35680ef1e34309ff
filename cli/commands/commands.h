/* Each command is a file here that defines NAME_command, and a line in the list below. It gets the
 * arguments from its own name on, and returns the exit status. */
#ifndef MPITAP_CLI_COMMANDS_COMMANDS_H
#define MPITAP_CLI_COMMANDS_COMMANDS_H

/* In the order of the help. */
#define COMMANDS(X)                                                         \
  X(run, "run a job, and print its summary")                                \
  X(exec, "become a program with mpitap in it; the launcher starts this")   \
  X(report, "print the profile of a run")                                   \
  X(status, "where each rank is now, or was when it died")                  \
  X(export, "write the trace for Perfetto or OTF2 tools, or as text")       \
  X(diff, "say what changed from one run to another")                       \
  X(scaling, "set runs of different sizes side by side")                    \
  X(pack, "make one compressed file of a run")                              \
  X(list, "list the runs in a directory")                                   \
  X(info, "describe this build or a run, or give the flags to relink with") \
  /* end of the list */

#define DECLARE_COMMAND(name, purpose) int name##_command(int argc, char **argv);
COMMANDS(DECLARE_COMMAND)

#endif
