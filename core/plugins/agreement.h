/* Makes sure that all ranks have the same plugins of the kinds that need every rank. It goes
 * through the run directory: a message might reach a rank that has no mpitap. */
#ifndef MPITAP_CORE_PLUGINS_AGREEMENT_H
#define MPITAP_CORE_PLUGINS_AGREEMENT_H

/* Such as "lamport (8 bytes), check"; empty if there is none. */
const char *plugins_needing_all_ranks(void);

/* Call it once MPI has started, before the program's first message. It returns when all ranks
 * agree, or if this one has no such plugin; otherwise it ends the job. */
void plugins_agree(int rank, int size);

#endif
