/* A rank that has said why it is not recorded leaves an empty file for `mpitap run`, which then
 * adds no guess of its own, and removes the file. */
#ifndef MPITAP_CORE_BASE_EXPLAINED_H
#define MPITAP_CORE_BASE_EXPLAINED_H

/* A format for the output directory and the job's token. */
#define EXPLAINED_PATH "%s/.mpitap-%s.explained"

/* Does nothing in a job that `mpitap run` did not start. */
void explained_leave_mark(void);

#endif
