/* The timed start-and-stop loops in C. They run with MPITAP_LEVEL=5. */
#include <mpi.h>
#include <mpitap.h>

#include "loop.h"

static void start_and_stop(mpitap_timer_id timer, int passes) {
  for (int left = passes; left > 0; left--) {
    mpitap_start_id(timer);
    mpitap_stop_id(timer);
  }
}

void loop_handle(const batch *order) { start_and_stop(mpitap_timer("solver", 1), order->passes); }

void loop_level(const batch *order) { start_and_stop(mpitap_timer("detail", 9), order->passes); }

void loop_name(const batch *order) {
  for (int left = order->passes; left > 0; left--) {
    mpitap_start("dynamics");
    mpitap_stop("dynamics");
  }
}

void loop_pcontrol(const batch *order) {
  for (int left = order->passes; left > 0; left--) {
    MPI_Pcontrol(1, "physics");
    MPI_Pcontrol(-1, "physics");
  }
}
