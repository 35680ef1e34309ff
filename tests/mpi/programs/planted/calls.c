/* Ranks that use MPI wastefully, each by itself, so that a busy machine makes none of them wait. */
#include <mpitap.h>

#include "planted/planted.h"

static void tiny_messages(void) {
  enum { CELLS = 1000 };
  static double out[CELLS], in[CELLS];
  int at_once = cured ? CELLS : 1;
  for (int step = 0; step < 1000; step++) {
    for (int cell = 0; cell < CELLS; cell += at_once)
      MPI_Sendrecv(out + cell, at_once, MPI_DOUBLE, 0, 0, in + cell, at_once, MPI_DOUBLE, 0, 0,
                   MPI_COMM_SELF, MPI_STATUS_IGNORE);
  }
  nap(0.1);
}

/* Opens its file again for each record. */
static void file_access(void) {
  enum { RECORDS = 1000 };
  MPI_File file = MPI_FILE_NULL;
  char name[32];
  snprintf(name, sizeof name, "records.%d", rank);
  for (int record = 0; record < RECORDS; record++) {
    if (file == MPI_FILE_NULL)
      CHECK(MPI_File_open(MPI_COMM_SELF, name, MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL,
                          &file) == MPI_SUCCESS);
    if (record % 100 == 0) MPI_File_write_at(file, record, &record, 1, MPI_INT, MPI_STATUS_IGNORE);
    if (!cured || record == RECORDS - 1) MPI_File_close(&file);
  }
  nap(0.05);
}

static void setup(void) {
  if (!cured) nap(0.3);
  mpitap_setup_done();
  nap(0.3);
}

int main(int argc, char **argv) {
  static const scenario table[] = {SCENARIO(tiny_messages), SCENARIO(file_access), SCENARIO(setup)};
  return RUN_PLANTED(table);
}
