#include "core/mpi/account/aborts.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "core/api/recorder.h"
#include "core/base/message.h"
#include "core/mpi/tables/world.h"

void mpi_aborting(int code) {
  if (process_disabled || !recorder_is_attached()) return;
  this_process->abort_code = code;
  recorder_end(PROCESS_ABORTED);
}

void mpi_stop_job(const char *format, ...) {
  char text[2048];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  say_once("stop", "%s", text);
  mpi_aborting(1);
  usleep(200000); /* the end of the job must not cut off the rank that speaks */
  if (world_is_up()) PMPI_Abort(MPI_COMM_WORLD, 1);
  _exit(1);
}
