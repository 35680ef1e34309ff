/* Which ranks trace under MPITAP_TRACE_STRIDE: every Nth of each program, from its first.
 *
 * No launcher tells a rank where its program starts. So before MPI_Init, which all ranks must
 * reach, each leaves its rank in the run directory unless a lower one of its program is there. */
#ifndef MPITAP_CORE_TRACE_STRIDE_H
#define MPITAP_CORE_TRACE_STRIDE_H

void stride_announce(int rank);

/* Ask after MPI_Init. Gives the number of ranks that trace if this is one of them, and else 0. */
int stride_select(int rank, int size);

#endif
