/* What stopwatch.c saw of the blocking calls. `stopwatch_program` builds a program with it. */
#ifndef MPITAP_TESTS_STOPWATCH_H
#define MPITAP_TESTS_STOPWATCH_H

/* When the last call reached MPI, as seconds_now gives it. */
double stopwatch_entered(void);

/* The time in MPI so far. */
double stopwatch_seconds(void);

#endif
