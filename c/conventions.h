/* How C passes its special arguments, for piggybacking. */
#ifndef MPITAP_C_CONVENTIONS_H
#define MPITAP_C_CONVENTIONS_H

#include "core/plugins/piggyback/routines.h"

static bool c_ignores_status(const void *status) { return status == MPI_STATUS_IGNORE; }
static bool c_ignores_statuses(const void *statuses) { return statuses == MPI_STATUSES_IGNORE; }
static bool c_is_bottom(const void *buffer) { return buffer == MPI_BOTTOM; }
static int c_first_index(void) { return 0; }

static const binding_conventions c_conventions = {
    false, true, c_ignores_status, c_ignores_statuses, c_is_bottom, c_first_index};

#endif
